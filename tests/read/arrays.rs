use saddle_gan::read::Kind;

use super::*;

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Each image's red, green and blue planes start at `shade`, 100 more and 200 more, and count up along the first row.
fn cifar(labels: &[u8], shades: &[u8]) -> Vec<u8> {
    let image = |shade: u8| (0..3072).map(move |at| shade + (at / 1024 * 100 + at % 32) as u8);
    shades.iter().flat_map(|&shade| labels.iter().copied().chain(image(shade))).collect()
}

fn cifar_pixels(shades: &[u8]) -> Vec<u8> {
    let image = |shade: u8| (0..1024).flat_map(move |at| [0, 100, 200].map(|plane| shade + plane + (at % 32) as u8));
    shades.iter().flat_map(|&shade| image(shade)).collect()
}

#[test]
fn mnist_as_it_is_downloaded_gives_its_images_once() {
    let (test, train) = (varied(2 * 784), varied(3 * 784));
    let files = [
        ("t10k-images-idx3-ubyte", idx(8, &[2, 28, 28], &test)),
        ("t10k-images-idx3-ubyte.gz", gzip(idx(8, &[2, 28, 28], &test))),
        ("train-images-idx3-ubyte.gz", gzip(idx(8, &[3, 28, 28], &train))),
        ("train-labels-idx1-ubyte.gz", gzip(idx(8, &[3], &[5, 0, 4]))),
    ];
    for reading in [read_folder(&files, &Options::default()).unwrap(), read("set", zip(&files)).unwrap()] {
        assert_eq!(
            (&reading.samples.shape[..], pixels(&reading)),
            (&[5, 28, 28, 1][..], &[&test[..], &train].concat()[..])
        );
        assert_eq!(left_out(&reading), ["set/t10k-images-idx3-ubyte.gz", "set/train-labels-idx1-ubyte.gz"]);
    }
    assert_refused(read(files[3].0, &files[3].1), &["train-labels", "holds labels"]);
}

#[test]
fn cifar_batches_are_joined_with_their_planes_interleaved() {
    let files = [
        ("data_batch_1.bin", cifar(&[9], &[0, 1])),
        ("data_batch_2.bin.gz", gzip(cifar(&[0], &[2; 30]))),
        ("batches.meta.txt", "airplane\nautomobile\n".into()),
        ("readme.html", "<html>".into()),
    ];
    let reading = read_folder(&files, &first(3)).unwrap();
    assert_eq!((&reading.samples.shape[..], pixels(&reading)), (&[3, 32, 32, 3][..], &cifar_pixels(&[0, 1, 2])[..]));
    assert_eq!(read_folder(&files, &Options::default()).unwrap().samples.shape[0], 32);
    for hundred in [cifar(&[19, 99], &[5; 30]), gzip(cifar(&[19, 99], &[5; 30]))] {
        assert_eq!(pixels(&read("train.bin", hundred).unwrap()), cifar_pixels(&[5; 30]));
    }
    let small = Options { size: Some([1, 1]), ..Options::default() };
    assert_eq!(pixels(&read_with("one.bin", cifar(&[3], &[0]), &small).unwrap()), [16, 116, 216]);
    assert_refused(read("data_batch_1", b"\x80\x02}q\x01(U\x0b"), &["data_batch_1", "binary version"]);
}

#[test]
fn npy_points_of_every_type_and_order_are_the_same() {
    let values = [1i8, -2, 3, 4, -5, 6];
    macro_rules! bodies {
        ($($name:literal $type:ty),*) => { [$(
            (concat!("<", $name), values.map(|value| (value as $type).to_le_bytes()).concat()),
            (concat!(">", $name), values.map(|value| (value as $type).to_be_bytes()).concat())
        ),*] };
    }
    for (element, body) in bodies!("i1" i8, "i2" i16, "i4" i32, "i8" i64, "f4" f32, "f8" f64) {
        let rows = read("a.npy", npy(element, false, &[3, 2], &body)).unwrap();
        let columns = read("a.npy.gz", gzip(npy(element, true, &[3, 2], &body))).unwrap();
        assert_eq!(numbers(&rows), [1.0, -2.0, 3.0, 4.0, -5.0, 6.0], "{element}");
        assert_eq!(numbers(&columns), [1.0, 4.0, -2.0, -5.0, 3.0, 6.0], "{element}");
    }
    assert_eq!(numbers(&read("a.idx", idx(11, &[1, 2], &[255, 254, 1, 0])).unwrap()), [-2.0, 256.0]);
    let holed = npy("<f4", false, &[3, 2], &floats(&[1.0, 2.0, f32::NAN, 3.0, 4.0, 5.0]));
    assert_eq!(left_out(&read("a.npy", &holed).unwrap()), ["a.npy row 2"]);
    let second = Options { columns: Some(vec!["2".into()]), ..Options::default() };
    assert_eq!(numbers(&read_with("a.npy", &holed, &second).unwrap()), [2.0, 3.0, 5.0]);
    assert_refused(read("a.npy", npy("|O", false, &[1], &[0; 8])), &["a.npy", "|O"]);
}

#[test]
fn files_that_numpy_wrote_are_read() {
    let read = |name: &str| read_paths(&[fixture("numpy").join(name)], &Options::default()).unwrap();
    let counting: Vec<u8> = (0..480).map(|at| (at % 251) as u8).collect();
    for reading in [read("nchw-fortran.npy"), read("labelled.npz")] {
        assert_eq!((&reading.samples.shape[..], pixels(&reading)), (&[2, 8, 10, 3][..], &counting[..]));
    }
    assert_eq!(numbers(&read("half.npy")), [1.5, -2.0, 0.25, 65504.0, 2f32.powi(-24), 0.0]);
}

#[test]
fn the_range_of_an_array_s_pixels_is_found() {
    let image = |element: &str, body: &[u8]| read("a.npy", npy(element, false, &[1, 2, 2], body)).unwrap();
    for values in [[0.0, 0.25, 0.5, 1.0], [-1.0, -0.5, 0.0, 1.0], [-3.0, -1.0, 1.0, 5.0]] {
        assert_eq!(numbers(&image("<f4", &floats(&values))), [-1.0, -0.5, 0.0, 1.0], "{values:?}");
    }
    assert_eq!(pixels(&image("<f4", &floats(&[0.0, 1.0, 128.0, 200.0]))), [0, 1, 128, 200]);
    assert_eq!(pixels(&image(">u2", &[0, 0, 1, 1, 128, 128, 255, 255])), [0, 1, 128, 255]);
    assert_eq!(pixels(&image("|b1", &[0, 1, 1, 0])), [0, 255, 255, 0]);
    assert_refused(read("a.npy", npy("|u1", false, &[8, 8, 3], &[0; 192])), &["a.npy", "one image"]);
    let as_images = Options { kind: Some(Kind::Images), ..Options::default() };
    let flattened = read_with("a.npy", npy("|u1", false, &[1, 4], &[1, 2, 3, 4]), &as_images).unwrap();
    assert_eq!(flattened.samples.shape, [1, 2, 2, 1]);
}

#[test]
fn a_truncated_binary_is_refused_by_name() {
    let files = [
        ("images-idx3-ubyte", idx(8, &[200, 28, 28], &varied(200 * 784))),
        ("points.npy", npy("<i4", false, &[20_000, 2], &varied(160_000))),
        ("turned.npy", npy("<i4", true, &[20_000, 2], &varied(160_000))),
        ("batch.bin", cifar(&[1], &[3; 50])),
    ];
    for (name, file) in &files {
        let cuts = |file: &[u8]| [6, 14, file.len() / 2 + 1, file.len() - 1].map(|length| file[..length].to_vec());
        let packed = cuts(file).map(gzip).into_iter().chain(cuts(&gzip(file)));
        for cut in cuts(file).into_iter().chain(packed) {
            assert_refused(read(name, &cut), &[name, "cut short"]);
            assert_refused(
                read_folder(&[(name, cut), (&format!("a-{name}"), file.clone())], &Options::default()),
                &[name],
            );
        }
        let zipped = zip(&[(name, file.clone())]);
        assert_refused(read("set.zip", &zipped[..zipped.len() - 30]), &["set.zip", "cut short"]);
    }
    let mut flipped = zip(&[("README", vec![b'a']), (files[0].0, files[0].1.clone())]);
    flipped[100_000] ^= 1;
    assert_refused(read("set.zip", flipped), &["set.zip/images-idx3-ubyte", "damaged"]);
}

#[test]
fn masks_of_zeros_and_ones_are_black_and_white() {
    let images = |bytes: &[u8]| npy("|u1", false, &[2, 1, 2], bytes);
    let masks = read("masks.npy", images(&[0, 0, 1, 0])).unwrap();
    assert_eq!(pixels(&masks), [0, 0, 255, 0]);
    assert_eq!(masks.report.notes, ["Took 0 as black and 1 as white."]);
    let halved = Options { size: Some([1, 1]), ..Options::default() };
    assert_eq!(pixels(&read_with("masks", idx(8, &[1, 2, 2], &[0, 1, 1, 0]), &halved).unwrap()), [128]);
    let later_is_brighter = [("a.npy", images(&[0, 1, 1, 0])), ("b.npy", images(&[0, 0, 0, 2]))];
    assert_eq!(pixels(&read_folder(&later_is_brighter, &Options::default()).unwrap()), [0, 1, 1, 0, 0, 0, 0, 2]);
}

#[test]
fn an_empty_array_beside_others_is_passed_over() {
    let files =
        [("test.npy", npy("<f4", false, &[0, 2], &[])), ("x.npy", npy("<f4", false, &[1, 2], &floats(&[1.0, 2.0])))];
    let reading = read("set.npz", zip(&files)).unwrap();
    assert_eq!((numbers(&reading), left_out(&reading)), (&[1.0, 2.0][..], vec!["set.npz/test.npy"]));
    assert_refused(read(files[0].0, &files[0].1), &["test.npy", "empty"]);
}

#[test]
fn the_order_of_files_does_not_depend_on_how_they_came() {
    let mut files = [("1.npy", 1.0), ("01.npy", 0.0)].map(|(name, x)| (name, npy("<f4", false, &[1], &floats(&[x]))));
    for _ in 0..2 {
        assert_eq!(numbers(&read("set.zip", zip(&files)).unwrap()), [0.0, 1.0]);
        files.reverse();
    }
}
