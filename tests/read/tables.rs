use super::*;

const CLEAN: [f32; 6] = [1.5, -2.25, 0.125, 1234.5, 3.0, 4.0];

#[test]
fn tables_as_people_save_them_read_the_same() {
    let saved = [
        "x,y\n1.5,-2.25\n0.125,1234.5\n3,4\n",
        "1.5,-2.25\n0.125,1234.5\n3,4",
        "Measurements of 3 May, 2024\n\nx,y\n1.5,-2.25\n0.125,1234.5\n3,4\n",
        "Survey,\nYear,2024\n,\nx,y\n1.5,-2.25\n0.125,1234.5\n3,4\n",
        "Measurements\n1.5,-2.25\n0.125,1234.5\n3,4\n",
        "x;y\n1,5;-2,25\n0,125;1234,5\n3;4\n",
        "1,5;-2,25\n0,125;1.234,5\n3;4\n",
        "sep=;\nx;y\n1,5;−2,25\n0,125;1\u{a0}234,5\n3;4\n",
        "x;y\n1.5;-2.25\n0.125;1234.5\n3;4\n",
        "x\ty\n1,5\t-2,25\n0,125\t1234,5\n3\t4\n",
        "\u{feff}1.5,-2.25\r\n0.125,1234.5\r\n3,4\r\n",
        "x,y\r1.5,-2.25\r0.125,1234.5\r3,4\r",
        "\n\nx,y\n\n1.5,-2.25\n,\n  \n0.125,1234.5\n3,4\n,\n\n",
        "\"x\",\"y\"\n\"1.5\",\"-2.25\"\n\"0.125\",\"1,234.5\"\n\"3\",\"4\"\n",
        "x,y\n\"1,5\",\"-2,25\"\n\"0,125\",\"1234,5\"\n3,4\n",
        "x, y\n 1.5, -2.25 \n.125, 1.2345E+03\n+3, 4.\n",
        "x,y,\n1.5,-2.25,\n0.125,1234.5,\n3,4,\n",
        "x,y\n$1.50,($2.25)\n12.5%,\"$1,234.50\"\n3,4\n",
        "name,x,y\n\"Smith, J. \"\"Jo\"\"\",1.5,-2.25\n\"two\nlines\",0.125,1234.5\nc; 7,3,4\n",
        "1.5,-2.25,cat\n0.125,1234.5,dog\n3,4,cat\n",
        "x,y,label\n1.5,-2.25,0\n0.125,1234.5,1\n3,4,1\n",
        "day,x,y\n2024-01-02 10:00,1.5,-2.25\n02.01.2024,0.125,1234.5\n1/2/2024,3,4\n",
        ",x,y\n0,1.5,-2.25\n1,0.125,1234.5\n2,3,4\n",
        ",0,1\n0,1.5,-2.25\n1,0.125,1234.5\n2,3,4\n",
        "id,x,y\n17,1.5,-2.25\n4,0.125,1234.5\n99,3,4\n",
        "1,1.5,-2.25\n2,0.125,1234.5\n3,3,4\n",
        "\"x\" \"y\"\n\"1\" 1.5 -2.25\n\"2\" 0.125 1234.5\n\"3\" 3 4\n",
        "# x y\n  1.5   -2.25\n0.125 \t1234.5\n3 4\n",
        "x|y\n1.5|-2.25\n0.125|1234.5\n3|4\n",
        "name,x,y\n,(m),(s)\na,1.5,-2.25\nb,0.125,1234.5\nc,3,4\nTotal,4.625,1236.25\n",
        "id,x,y\n1.0,1.5,-2.25\n2.0,0.125,1234.5\n3.0,3,4\nTotal,4.625,1236.25\n",
        "date,x,y\n45361,１．５,－２．２５\n45370,0.125,1234.5\n45371,3,4\n",
    ];
    let utf16: Vec<u8> = format!("\u{feff}{}", saved[9]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = b"H\xf6he;y\n1,5;-2,25\n0,125;1234,5\n3;4\n".to_vec();
    let files = saved.map(|text| text.as_bytes().to_vec()).into_iter().chain([utf16, latin1, gzip(saved[5])]);
    for file in files {
        let shown = String::from_utf8_lossy(&file).into_owned();
        let reading = read("points.csv", file).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
        assert_eq!((&reading.samples.shape[..], numbers(&reading)), (&[3, 2][..], &CLEAN[..]), "{shown:?}");
        if shown.contains("x") && shown.contains("y") && !shown.contains('\u{fffd}') {
            assert_eq!(reading.report.chosen_columns(), ["x", "y"], "{shown:?}");
        }
    }
    assert_eq!(numbers(&read("points.txt", saved[27]).unwrap()), CLEAN);
}

#[test]
fn rows_left_out_are_counted_and_named() {
    let text = "My data\r\nx,y\r\n1,2.5\r\n\r\n3,\r\nNaN,4\r\nfive,6\r\n7,8,9\r\n1e99,0\r\n10,11\r\n12,13\r\n";
    let reading = read("points.csv", text).unwrap();
    assert_eq!(numbers(&reading), [1.0, 2.5, 10.0, 11.0, 12.0, 13.0]);
    let expected = "3 points in 2 dimensions from 1 file.
Columns: x, y
Left out 1 row (is above the table): line 1
Left out 3 rows (has a missing or infinite value): line 5, line 6, line 9
Left out 1 row (has text where a number should be): line 7
Left out 1 row (has more cells than the table has columns): line 8";
    assert_eq!(reading.report.to_string(), expected);
}

#[test]
fn an_ambiguous_table_is_refused_with_its_cause_until_an_option_settles_it() {
    let cases: [(&str, &str, &[f32], &[f32]); 3] = [
        ("a\tb\n1,234\t5\n2,500\t6\n", "\"1,234\" on line 2", &[1234.0, 5.0, 2500.0, 6.0], &[1.234, 5.0, 2.5, 6.0]),
        ("a;b\n1.234;5\n2.500;6\n", "\"1.234\" on line 2", &[1.234, 5.0, 2.5, 6.0], &[1234.0, 5.0, 2500.0, 6.0]),
        ("height\n1,5\n2,25\n", "\"1,5\" on line 2", &[1.0, 5.0, 2.0, 25.0], &[1.5, 2.25]),
    ];
    for (text, cause, with_point, with_comma) in cases {
        assert_refused(read("odd.csv", text), &["odd.csv", "ambiguous", cause, "decimal"]);
        for (mark, expected) in [('.', with_point), (',', with_comma)] {
            let options = Options { decimal: Some(mark), ..Options::default() };
            assert_eq!(numbers(&read_with("odd.csv", text, &options).unwrap()), expected, "{text:?} with {mark}");
        }
    }
    assert_refused(read("odd.csv", "x,y\n1,5,2,25\n3,5,4,75\n"), &["2 names", "4 cells on line 2", "decimal"]);
    assert_refused(read("odd.csv", "1.5,2\n1,2,3\n4,5,6,7\n"), &["different lengths", "2 on line 1"]);
    assert_refused(read("odd.csv", "x,y,note\n1,2,a\n3,4,\"b\n5,6,c\n7,8,d\n"), &["quote on line 3"]);
    assert_refused(read("odd.csv", "name\nAda\nEmmy\n"), &["no rows of numbers", "kind"]);
    assert_refused(read("odd.csv", ""), &["odd.csv", "empty"]);
    assert_refused(read("odd.xlsx", "PK"), &["odd.xlsx", "CSV"]);
}

#[test]
fn what_only_looks_ambiguous_is_read() {
    let cases: [(&str, &[f32]); 7] = [
        ("1,2\n3,4\n", &[1.0, 2.0, 3.0, 4.0]),
        ("1,234;5,678\n2,500;1,000\n", &[1.234, 5.678, 2.5, 1.0]),
        ("1.234,5.678\n2.500,1.000\n", &[1.234, 5.678, 2.5, 1.0]),
        ("height\n1,5\n2\n2,05\n", &[1.5, 2.0, 2.05]),
        ("height\n1.5\n2\n", &[1.5, 2.0]),
        ("x,y,z\n0,0.5,1.5\n1,0.5,2.5\n2,0.5,3.5\n", &[0.0, 0.5, 1.5, 1.0, 0.5, 2.5, 2.0, 0.5, 3.5]),
        ("0,1,2\n0.5,1.5,2.5\n", &[0.5, 1.5, 2.5]),
    ];
    for (text, expected) in cases {
        assert_eq!(numbers(&read("points.csv", text).unwrap()), expected, "{text:?}");
    }
}

#[test]
fn columns_are_chosen_by_name_or_position() {
    let text = "id,name,x,x,z\n7,a,1,2,\n8,b,3,4,5\n";
    let pick = |columns: &[&str]| {
        let columns = Some(columns.iter().map(|name| name.to_string()).collect());
        read_with("points.csv", text, &Options { columns, ..Options::default() })
    };
    let reading = pick(&["x (4)", "1"]).unwrap();
    assert_eq!(numbers(&reading), [2.0, 7.0, 4.0, 8.0]);
    assert_eq!(reading.report.chosen_columns(), ["x (4)", "id"]);
    assert_refused(pick(&["w"]), &["columns:", "\"w\"", "id, name, x"]);
    assert_refused(pick(&["name"]), &["columns:", "numbers"]);
    let named = Options { header: Some(true), ..Options::default() };
    assert_eq!(read_with("points.csv", "5,7\n1.5,2\n", &named).unwrap().report.chosen_columns(), ["5", "7"]);
}

#[test]
fn several_tables_are_joined_by_the_names_of_their_columns() {
    let files = [("2.csv", "x,y\n1,2\n"), ("10.csv", "y;x\n4,5;3\n"), ("11.csv", "p,q\n0,0\n"), ("README.txt", "Hi")];
    let reading = read_folder(&files.map(|(name, text)| (name, text.into())), &Options::default()).unwrap();
    assert_eq!((numbers(&reading), &*reading.source), (&[1.0, 2.0, 3.0, 4.5][..], "set"));
    assert_eq!(left_out(&reading), ["set/11.csv", "set/README.txt"]);
}

#[test]
fn a_long_table_is_read_whole_across_pieces() {
    let rows = (0..200_000).map(|row| format!("\"é {row}\";{row},5;-{}\r\n", row % 977));
    let text: String = ["name;x;y\r\n".into()].into_iter().chain(rows).collect();
    let expected: Vec<f32> = (0..200_000).flat_map(|row| [row as f32 + 0.5, -((row % 977) as f32)]).collect();
    for (name, file) in [("long.csv", text.clone().into()), ("long.zip", zip(&[("long.csv", text.clone().into())]))] {
        let reading = read(name, file).unwrap();
        assert!(numbers(&reading) == expected && reading.report.left_out.is_empty(), "{name}: {}", reading.report);
    }
    assert_eq!(numbers(&read_with("long.csv", text, &first(2)).unwrap()), &expected[..4]);
}
