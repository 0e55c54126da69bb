use saddle_gan::data::decode;
use saddle_gan::read::Kind;

use super::*;

fn lines(reading: &Reading) -> (Vec<String>, &str) {
    let Values::Text { tokens, alphabet } = &reading.samples.values else { panic!("not text: {}", reading.report) };
    let tokens: Vec<f32> = tokens.iter().map(|&token| token.into()).collect();
    (tokens.chunks(reading.samples.shape[1]).map(|line| decode(line, alphabet)).collect(), alphabet)
}

#[test]
fn lines_read_the_same_however_they_were_saved() {
    let clean = "anna\nzoë an\nn😀\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let saved = [clean, "\u{feff}anna\r\nzoë an\r\nn😀", "anna\rzoë an\rn😀\r", "\nanna  \n\t\nzoë an\nn😀\n\n\u{1a}"];
    for file in saved.map(Vec::from).into_iter().chain([utf16, gzip(clean)]) {
        let reading = read("names.txt", file).unwrap();
        assert_eq!(reading.samples.shape, [3, 6]);
        assert_eq!(lines(&reading), (clean.lines().map(String::from).collect(), " naozë😀"));
    }
    assert_refused(read("names.txt", b"zo\xeb\nanna\n"), &["names.txt", "UTF-8"]);
    assert_refused(read("names.txt", "\n \n"), &["names.txt", "no lines"]);
}

#[test]
fn long_lines_are_cut_and_counted() {
    let text = format!("short\n{}\n{}\nlast\n", "é".repeat(400_000), "a".repeat(32));
    let reading = read("news.en-00001-of-00100", &text).unwrap();
    assert_eq!(lines(&reading).0, ["short", &"é".repeat(32), &"a".repeat(32), "last"]);
    assert_eq!(reading.report.notes, ["Cut 1 line to 32 characters."]);
    let reading = read_with("news.txt", &text, &Options { length: Some(3), ..first(2) }).unwrap();
    assert_eq!(lines(&reading), (vec!["sho".into(), "ééé".into()], " éhos"));
}

#[test]
fn the_rarest_characters_share_a_symbol() {
    let letters: Vec<char> = ('一'..).take(300).collect();
    let text: String = letters.iter().chain(&letters[..254]).flat_map(|&letter| [letter, '\n']).collect();
    let reading = read("poem.txt", text).unwrap();
    let (lines, alphabet) = lines(&reading);
    assert_eq!((alphabet.chars().count(), &*lines[253], &*lines[254]), (256, &*letters[253].to_string(), "\u{fffd}"));
    assert_eq!(reading.report.notes, ["Replaced 46 rare characters by \u{fffd}."]);
}

#[test]
fn text_with_numbers_in_it_is_text_unless_kind_says_otherwise() {
    let streets = "12 High\n7 Mill\n100 Park\n";
    assert_eq!(lines(&read("streets.txt", streets).unwrap()).0[2], "100 Park");
    for text in ["r2d2\nc3po\n", "2024-01-02\n1999-12-31\n"] {
        assert_eq!(lines(&read("names.txt", text).unwrap()).0, text.lines().collect::<Vec<_>>());
    }
    assert_refused(read("numbers.txt", "height\n1,5\n2,25\n"), &["ambiguous"]);
    let read_as =
        |kind, name, text| read_with(name, text, &Options { kind: Some(kind), ..Options::default() }).unwrap();
    assert_eq!(numbers(&read_as(Kind::Points, "streets.txt", streets)), [12.0, 7.0, 100.0]);
    assert_eq!(lines(&read_as(Kind::Text, "pins.csv", "1234\n0000\n")).0, ["1234", "0000"]);
}

#[test]
fn books_are_read_beside_a_cover_or_a_catalogue_and_labels_are_not() {
    let book = || "once upon a time\n".repeat(20).into_bytes();
    for stray in [("cover.png", png(8, 8, |_, _| [9; 4])), ("catalogue.csv", "year,pages\n1851,635\n".into())] {
        let name = format!("set/{}", stray.0);
        let reading = read_folder(&[("a.txt", book()), ("b.txt", book()), stray], &Options::default()).unwrap();
        assert_eq!((lines(&reading).0.len(), left_out(&reading)), (40, vec![&*name]));
    }
    let labelled = [("1.png", png(8, 8, |_, _| [9; 4])), ("1.txt", "0\n".into()), ("classes.txt", "cat\n".into())];
    assert_eq!(read_folder(&labelled, &Options::default()).unwrap().report.kind, Kind::Images);
}
