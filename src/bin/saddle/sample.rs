//! `saddle sample`

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use pollster::block_on;
use saddle_gan::data::{Kind, decode};
use saddle_gan::error::{Error, Result};
use saddle_gan::trainer::Trainer;

use crate::export::{self, COLOURS};
use crate::files::{self, Draft, failed, stem_of};
use crate::setup::Setup;
use crate::terminal::{check_output, printable, say};

/// How many numbers are generated, and then written, at a time.
const GROUP_NUMBERS: usize = 1 << 22;
const MOST_GRID_NUMBERS: usize = 1 << 25;

#[derive(Args)]
pub struct Arguments {
    /// A run file
    run: PathBuf,
    /// How many samples. More of them start with the same ones [default: 1000 points, or 64 images or lines]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// A .csv, .txt, .npy or .png file, or a folder for a PNG of each image [default: standard output, or a new PNG]
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replaces a file that already exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Lines,
    Npy,
    Grid([usize; 3]),
    Folder([usize; 3]),
}

fn format_of(out: Option<&Path>, trainer: &Trainer) -> Result<Format> {
    let data = &trainer.experiment().data;
    let image = <[usize; 3]>::try_from(data.own_shape()).ok().filter(|shape| shape[2] <= COLOURS.len());
    let is_folder = |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
    let extension = |out: &Path| out.extension().filter(|_| !is_folder(out)).unwrap_or_default().to_ascii_lowercase();
    let extension = out.map(extension);
    match (data.kind(), extension.as_ref().map(|extension| extension.to_str().unwrap_or("?")), image) {
        (_, Some("npy"), _) => Ok(Format::Npy),
        (Kind::Points, None, _) | (Kind::Points | Kind::Text, Some("csv"), _) => Ok(Format::Csv),
        (Kind::Text, None | Some("txt"), _) => Ok(Format::Lines),
        (Kind::Images, None | Some("png"), Some(shape)) => Ok(Format::Grid(shape)),
        (Kind::Images, Some(""), Some(shape)) => Ok(Format::Folder(shape)),
        (Kind::Points, ..) => Err("points go to a .csv or a .npy file"),
        (Kind::Text, ..) => Err("text goes to a .txt, a .csv or a .npy file"),
        (Kind::Images, _, Some(_)) => Err("images go to a .png or a .npy file, or to a folder"),
        (Kind::Images, _, None) => Err("images of more than four channels go to a .npy file"),
    }
    .map_err(|reason| Error::invalid("--out", reason))
}

/// A failure of the run travels inside an `io::Error`.
fn each_group(trainer: &mut Trainer, count: usize, mut visit: impl FnMut(&[f32]) -> io::Result<()>) -> io::Result<()> {
    let rows = GROUP_NUMBERS / trainer.dataset().size.max(trainer.experiment().latent.dim);
    let mut group = |first: usize| block_on(trainer.sample_from(first, rows.min(count - first)));
    (0..count).step_by(rows).try_for_each(|first| visit(&group(first).map_err(io::Error::other)?))
}

fn column_names(trainer: &Trainer) -> Vec<String> {
    match (trainer.experiment().data.kind(), trainer.columns(), trainer.dataset().size) {
        (Kind::Text, ..) => vec!["text".into()],
        (_, [], size @ ..=3) => ["x", "y", "z"][..size].iter().map(|name| name.to_string()).collect(),
        (_, [], size) => (1..=size).map(|column| format!("x{column}")).collect(),
        (_, names, _) => names.iter().map(|name| printable(name)).collect(),
    }
}

fn write(trainer: &mut Trainer, count: usize, format: Format, out: impl Write) -> io::Result<()> {
    let (size, alphabet) = (trainer.dataset().own_size(), trainer.dataset().alphabet().map(String::from));
    let (out, mut images) = (&mut BufWriter::new(out), Vec::new());
    match format {
        Format::Csv => export::csv_text_row(column_names(trainer), out)?,
        Format::Npy => export::npy_header(&[vec![count], trainer.experiment().data.own_shape()].concat(), out)?,
        _ => {}
    }
    each_group(trainer, count, |group| {
        group.chunks(size).try_for_each(|sample| match (format, &alphabet) {
            (Format::Npy, _) => out.write_all(bytemuck::cast_slice(sample)),
            (Format::Csv, None) => export::csv_number_row(sample, out),
            (Format::Csv, Some(alphabet)) => export::csv_text_row([printable(&decode(sample, alphabet))], out),
            (_, Some(alphabet)) => writeln!(out, "{}", printable(&decode(sample, alphabet))),
            (_, None) => {
                images.extend_from_slice(sample);
                Ok(())
            }
        })
    })?;
    if let Format::Grid(shape) = format {
        export::png(&images, shape, out)?;
    }
    out.flush()
}

/// The folder must be empty, as tools that score one would mix in whatever else it held.
fn write_folder(trainer: &mut Trainer, count: usize, shape: [usize; 3], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if folder.read_dir()?.next().is_some() {
        return Err(io::Error::other("is not empty. Choose a new folder"));
    }
    let (digits, mut numbers) = ((count - 1).to_string().len(), 0..);
    each_group(trainer, count, |group| {
        group.chunks(shape.iter().product()).zip(&mut numbers).try_for_each(|(image, number)| {
            export::png(image, shape, &mut File::create_new(folder.join(format!("{number:0digits$}.png")))?)
        })
    })
}

pub fn run(arguments: Arguments) -> Result<()> {
    let mut trainer = arguments.setup.load(&arguments.run, &files::read(&arguments.run)?)?;
    let format = format_of(arguments.out.as_deref(), &trainer)?;
    let usual = if trainer.experiment().data.kind() == Kind::Points { 1000 } else { 64 };
    let count = arguments.count.map_or(usual, usize::from);
    let most = MOST_GRID_NUMBERS / trainer.dataset().size;
    if matches!(format, Format::Grid(_)) && count > most {
        return Err(Error::invalid("n", format!("one picture holds at most {most} images. Give --out a folder")));
    }
    trainer.latents(count)?;
    let to_error = |path: &Path, error: io::Error| error.downcast().unwrap_or_else(|error| failed(path, error));
    let path = match (format, arguments.out) {
        (Format::Folder(shape), Some(folder)) => {
            write_folder(&mut trainer, count, shape, &folder).map_err(|error| to_error(&folder, error))?;
            folder
        }
        (Format::Csv | Format::Lines, None) => {
            return match write(&mut trainer, count, format, io::stdout()).map_err(io::Error::downcast::<Error>) {
                Err(Ok(error)) => Err(error),
                Err(Err(error)) => check_output(Err(error), "standard output"),
                Ok(()) => Ok(()),
            };
        }
        (_, out) => {
            out.iter().try_for_each(|out| files::check_free(out, arguments.force))?;
            let path = out.unwrap_or(format!("{}.png", stem_of(&arguments.run)).into());
            let path = if arguments.force { files::replaced_by(&path)? } else { path };
            let mut draft = Draft::new(&path)?;
            write(&mut trainer, count, format, &mut draft.file).map_err(|error| to_error(&path, error))?;
            if arguments.force { draft.replace().map(|()| path)? } else { draft.keep_numbered()? }
        }
    };
    say(format!("Wrote {count} samples of step {} to {}", trainer.steps(), path.display()));
    Ok(())
}
