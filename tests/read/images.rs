use saddle_gan::read::Kind;

use super::*;

fn sized(side: usize) -> Options {
    Options { size: Some([side; 2]), ..Options::default() }
}

fn flat(height: u32, width: u32, [red, green, blue]: [u8; 3]) -> Vec<u8> {
    png(height, width, |_, _| [red, green, blue, 255])
}

/// pictures.json gives the colour of each quarter of each picture's centre. The page's tests read it too.
#[test]
fn every_kind_of_picture_comes_out_right() {
    let expected: serde_json::Value = serde_json::from_str(include_str!("pictures.json")).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let reading = read_paths(&[fixture("pictures").join(name)], &sized(2)).unwrap();
        let quarters: Vec<Vec<u8>> = serde_json::from_value(expected["quarters"].clone()).unwrap();
        assert_eq!(reading.samples.shape, [1, 2, 2, quarters[0].len()], "{name}");
        let error = pixels(&reading).iter().zip(quarters.concat()).map(|(got, wanted)| got.abs_diff(wanted)).max();
        assert!(u64::from(error.unwrap()) <= expected["within"].as_u64().unwrap(), "{name}: {:?}", pixels(&reading));
    }
}

#[test]
fn scaling_takes_the_mean_of_each_area() {
    let ramp = png(3, 3, |y, x| [0, 0, 0, 255 - (90 * x + 9 * y) as u8]);
    // Each new pixel covers one old pixel and a half each way: a third and five thirds along, on average.
    assert_eq!(pixels(&read_with("ramp.png", ramp, &sized(2)).unwrap()), [33, 153, 45, 165]);
}

#[test]
fn the_size_and_channels_follow_the_images() {
    let shape = |sizes: &[(u32, u32)], last: [u8; 3]| {
        let names: Vec<String> = (0..sizes.len()).map(|at| format!("{at}.png")).collect();
        let colour = |at: usize| if at + 1 == sizes.len() { last } else { [7; 3] };
        let files: Vec<File> = (0..).zip(sizes).map(|(at, &(h, w))| (&*names[at], flat(h, w, colour(at)))).collect();
        let reading = read_folder(&files, &Options::default()).unwrap();
        assert_eq!((pixels(&reading)[0], pixels(&reading).last()), (7, Some(&last[2])));
        reading.samples.shape
    };
    assert_eq!(shape(&[(28, 28); 3], [9; 3]), [3, 28, 28, 1]);
    assert_eq!(shape(&[(24, 40), (24, 40), (90, 90)], [9; 3]), [3, 24, 40, 1]);
    assert_eq!(shape(&[(218, 178); 2], [1, 2, 3]), [2, 64, 64, 3]);
    assert_eq!(shape(&[(12, 30), (50, 20), (70, 70)], [9; 3]), [3, 20, 20, 1]);
    // The one colour image is not among those that are looked at first.
    assert_eq!(shape(&[(2, 2); 200], [1, 2, 3]), [200, 8, 8, 3]);
}

#[test]
fn broken_and_stray_files_are_listed_and_passed_over() {
    let jpeg = std::fs::read(fixture("pictures/turned-6.jpg")).unwrap();
    let files: [File; 11] = [
        ("cats/10.png", flat(8, 8, [30; 3])),
        ("cats/2.PNG", flat(8, 8, [20; 3])),
        ("dogs/unnamed", flat(8, 8, [40; 3])),
        ("cats/1.jpg", flat(8, 8, [10; 3])),
        ("cats/0.png", flat(8, 8, [0; 3])[..50].into()),
        ("cut.jpg", jpeg[..jpeg.len() - 40].into()),
        ("empty.png", vec![]),
        ("labels.csv", "file,label\n2.png,1\n".into()),
        ("notes.txt", "Taken in May".into()),
        (".DS_Store", vec![0, 0, 0, 1]),
        ("__MACOSX/cats/._2.PNG", vec![0, 5, 22, 7]),
    ];
    for (reading, source) in
        [(read_folder(&files, &Options::default()), "set"), (read("set.zip", zip(&files)), "set.zip")]
    {
        let reading = reading.unwrap();
        assert_eq!(pixels(&reading), [[10; 64], [20; 64], [30; 64], [40; 64]].concat());
        let mut stray: Vec<String> = files[4..].iter().map(|(name, _)| format!("{source}/{name}")).collect();
        stray.sort();
        assert_eq!((left_out(&reading), &*reading.source), (stray.iter().map(|name| &**name).collect(), source));
    }
    assert_eq!(pixels(&read_folder(&files, &first(2)).unwrap()), [[10; 64], [20; 64]].concat());
    assert_refused(read_folder(&files[4..7], &Options::default()), &["set:", "no images", "cut.jpg"]);
    assert_refused(read("cut.jpg", &files[5].1), &["cut.jpg", "damaged"]);
}

#[test]
fn one_picture_is_a_density_of_its_ink() {
    let on_white = [[255; 4], [0, 0, 0, 255], [170, 170, 170, 255]];
    let on_black = [[0, 0, 0, 255], [255; 4], [85, 85, 85, 255]];
    let on_nothing = [[0; 4], [255; 4], [0, 0, 0, 85]];
    let on_paper = [[200, 200, 200, 255], [50, 50, 50, 255], [250, 250, 250, 255]];
    for [ground, strong, faint] in [on_white, on_black, on_nothing, on_paper] {
        let picture = png(4, 8, |y, x| {
            if (y, x) == (1, 1) {
                strong
            } else if (y, x) == (2, 6) {
                faint
            } else {
                ground
            }
        });
        let reading = read("sketch.png", &picture).unwrap();
        let points = numbers(&reading).as_chunks::<2>().0;
        let inside = |[left, low]: [f32; 2]| {
            points.iter().filter(|[x, y]| (left..=left + 0.25).contains(x) && (low..=low + 0.25).contains(y)).count()
        };
        let (upper_left, lower_right) = (inside([-0.75, 0.0]), inside([0.5, -0.25]));
        assert_eq!((reading.report.kind, upper_left + lower_right), (Kind::Density, points.len()));
        assert!((upper_left as f64 / points.len() as f64 - 0.75).abs() < 0.01);
        assert_eq!(numbers(&read_with("sketch.png", &picture, &first(5)).unwrap()), &numbers(&reading)[..10]);
    }
    let split = read("split.png", png(8, 8, |_, x| if x < 3 { [0, 0, 0, 255] } else { [255; 4] })).unwrap();
    assert!(numbers(&split).iter().step_by(2).all(|&x| x <= -0.25));
    assert_refused(read("blank.png", flat(4, 4, [200; 3])), &["blank.png", "blank,"]);
}
