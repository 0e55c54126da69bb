//! Points from the chosen columns of tables and arrays.

use std::collections::HashMap;

use super::Job;
use super::quota::{Quota, Refusal};
use super::report::{Column, counted, printable};
use crate::data::{MOST_SAMPLE_SIZE, Samples, Values};
use crate::error::{Error, Result};

impl Column {
    pub(super) fn unnamed(position: usize) -> Self {
        Self { name: format!("column {}", position + 1), is_named: false, is_numeric: true }
    }
}

/// The positions of the columns with these names. A number that is no column's name counts from 1.
pub fn find_columns(columns: &[Column], wanted: &[String]) -> Result<Vec<usize>> {
    let by_name: HashMap<&str, usize> = columns.iter().zip(0..).map(|(column, at)| (&*column.name, at)).collect();
    let find = |name: &String| {
        let counted = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < columns.len());
        match by_name.get(name.trim()).copied().or_else(counted) {
            Some(at) if columns[at].is_numeric => Ok(at),
            Some(_) => Err(Error::invalid("columns", format!("\"{}\" does not hold numbers", printable(name, 80)))),
            None => {
                let names: Vec<&str> = columns.iter().map(|column| &*column.name).collect();
                let (name, names) = (printable(name, 80), printable(&names.join(", "), 200));
                Err(Error::invalid("columns", format!("there is no \"{name}\" among {names}")))
            }
        }
    };
    wanted.iter().map(find).collect()
}

pub struct Points {
    /// Positions among the columns of the first file.
    pub chosen: Vec<usize>,
    pub quota: Quota,
    values: Vec<f32>,
}

impl Points {
    /// Takes the columns that the user asked for, or else the `usual` ones, and reports them.
    pub fn new<P>(job: &mut Job<'_, P>, columns: Vec<Column>, usual: Vec<usize>) -> Result<Self> {
        let chosen = match &job.options.columns {
            Some(wanted) => find_columns(&columns, wanted)?,
            None => usual,
        };
        if chosen.len() > MOST_SAMPLE_SIZE {
            let (held, most) = (counted(chosen.len(), "column"), counted(MOST_SAMPLE_SIZE, "column"));
            return Err(Error::invalid(&job.source, format!("has {held}, and the limit is {most}")));
        }
        job.report.chosen = chosen.clone();
        job.report.columns = columns;
        Ok(Self { quota: Quota::new(4 * chosen.len(), "row"), chosen, values: Vec::new() })
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.chosen.len()
    }

    pub fn push(&mut self, source: &str, point: &[f32]) -> std::result::Result<(), Refusal> {
        self.quota.check(source, self.count() + 1)?;
        self.values.extend(point);
        Ok(())
    }

    pub fn finish<P>(self, job: &Job<'_, P>) -> std::result::Result<Samples, Refusal> {
        match self.count() {
            0 => Err(job.nothing_read("rows")),
            count => Ok(Samples { shape: vec![count, self.chosen.len()], values: Values::Numbers(self.values) }),
        }
    }
}
