//! Tables of numbers with named columns, as spreadsheets, pandas and NumPy save them.

use csv::StringRecord;

use super::Problem;
use super::error::{line_at, quoted};

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// How far down a title and notes may push the header.
const HEADER_SEARCH_LINES: usize = 100;

/// These start like a comment, but stand where a value is missing.
const SPREADSHEET_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub(super) struct Table<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a str,
    body_start: usize,
    delimiter: u8,
    header: Vec<String>,
    record: StringRecord,
}

pub(super) struct Row<'a> {
    table: &'a Table<'a>,
}

impl<'a> Table<'a> {
    /// The header is the first line that has all the `required` names, in any case and order, and is
    /// a comment only if there is no other.
    /// Also gives their columns.
    pub fn open<const N: usize>(text: &'a str, required: [&str; N]) -> Result<(Self, [usize; N]), Problem> {
        let lines = text.split_inclusive(['\n', '\r']).take(2 * HEADER_SEARCH_LINES).scan(0, |end, line| {
            *end += line.len();
            Some((line, *end))
        });
        // Splitting a line into cells builds a CSV reader, which is too slow to do for every line.
        let mentions_all = |&(line, _): &(&str, usize)| required.iter().all(|name| line.to_lowercase().contains(name));
        let candidates: Vec<_> = lines.clone().filter(mentions_all).collect();
        // Spaces come last, since a title such as "pulses by tick and neuron" has the names too.
        for delimiter in DELIMITERS {
            let is_header = |&(line, _): &(&str, usize)| {
                let header = names(line, delimiter);
                required.iter().all(|name| header.iter().any(|cell| cell == name))
            };
            let headers = candidates.iter().copied().filter(is_header);
            let Some((line, body_start)) = headers.min_by_key(|(line, _)| line.starts_with('#')) else { continue };
            let mut above = lines.clone().take_while(|&(_, end)| end < body_start);
            if let Some((_, end)) = above.find(|(line, _)| is_data(line, delimiter, N)) {
                return Err(Problem::at_line(
                    line_at(text, end - 1),
                    "this row is above the header; move the header to the top",
                ));
            }
            let reader = reader(&text[body_start..], delimiter);
            let table = Self {
                reader,
                text,
                body_start,
                delimiter,
                header: names(line, delimiter),
                record: StringRecord::new(),
            };
            let mut columns = [0; N];
            for (column, name) in columns.iter_mut().zip(required) {
                *column = table.column(name)?.unwrap_or_default();
            }
            return Ok((table, columns));
        }
        Err(match text.lines().map(str::trim).find(|line| !line.is_empty()) {
            Some(first) => Problem::new(format_args!(
                "no header names the columns {}; the first line is {}",
                required.join(" and "),
                quoted(first)
            )),
            None => Problem::new("the file is empty"),
        })
    }

    /// The names of the columns, trimmed and in lower case.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    pub fn header_is_comment(&self) -> bool {
        self.text[..self.body_start].trim_end().rsplit(['\n', '\r']).next().is_some_and(|line| line.contains('#'))
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, Problem> {
        let mut places = (0..self.header.len()).filter(|&at| self.header[at] == name);
        match (places.next(), places.next()) {
            (_, Some(_)) => Err(self.header_problem(format_args!("the column {name:?} is repeated"))),
            (first, None) => Ok(first),
        }
    }

    pub fn header_problem(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::at_line(line_at(self.text, self.body_start - 1), cause)
    }

    /// The next row that is neither empty nor a comment.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Problem> {
        while self.reader.read_record(&mut self.record).map_err(Problem::new)? {
            let spans_lines = self.record.as_slice().contains(['\n', '\r']);
            let first_cell = self.record.iter().map(str::trim).find(|cell| !cell.is_empty());
            let is_skipped = first_cell.is_none_or(|cell| cell.starts_with('#') && !SPREADSHEET_ERRORS.contains(&cell));
            if spans_lines && (is_skipped || self.record_text().matches('"').count() % 2 == 1) {
                return Err(Row { table: self }.problem("a quote is not closed, and would swallow the rows after it"));
            }
            if is_skipped {
                continue;
            }
            if self.delimiter == b' ' {
                self.record = aligned_cells(&self.record);
            }
            let row = Row { table: self };
            if self.record.iter().skip(self.header.len()).any(|cell| !cell.trim().is_empty()) {
                let counts = (self.record.len(), self.header.len());
                return Err(row.problem(format_args!("{} cells under a header of {}", counts.0, counts.1)));
            }
            return Ok(Some(row));
        }
        Ok(None)
    }

    /// The current row as the file has it.
    fn record_text(&self) -> &'a str {
        &self.text[self.record_start()..self.body_start + self.reader.position().byte() as usize]
    }

    fn record_start(&self) -> usize {
        self.body_start + self.record.position().map_or(0, |position| position.byte() as usize)
    }
}

impl Row<'_> {
    pub fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        let text = self.table.text;
        let start = text.len() - text[self.table.record_start()..].trim_start_matches(['\n', '\r']).len();
        Problem::at_line(line_at(text, start), cause)
    }

    /// A count or an id. Whether it is whole and in range is for the caller to say.
    pub fn count(&self, column: usize) -> Result<f64, Problem> {
        let cell = self.cell(column)?;
        // Where semicolons divide cells, a point may well group thousands.
        if self.table.delimiter == b';' && (may_be_grouped(cell, '.') || may_be_grouped(cell, ',')) {
            return Err(self.ambiguous(column, cell));
        }
        self.number(column)
    }

    pub fn number(&self, column: usize) -> Result<f64, Problem> {
        let cell = self.cell(column)?;
        if let Ok(number) = cell.parse() {
            return Ok(number);
        }
        if self.table.delimiter != b';' && may_be_grouped(cell, ',') {
            return Err(self.ambiguous(column, cell));
        }
        let plain = cell.replace(',', ".").replace('−', "-");
        plain
            .parse()
            .map_err(|_| self.problem(format_args!("the {} {} is not a number", self.name(column), quoted(cell))))
    }

    fn name(&self, column: usize) -> &str {
        &self.table.header[column]
    }

    pub fn cell(&self, column: usize) -> Result<&str, Problem> {
        let cell = self.table.record.get(column).map(bare).filter(|cell| !cell.is_empty());
        cell.ok_or_else(|| self.problem(format_args!("the {} is missing", self.name(column))))
    }

    fn ambiguous(&self, column: usize, cell: &str) -> Problem {
        let (name, cell) = (self.name(column), quoted(cell));
        self.problem(format_args!("the {name} {cell} could have decimals or thousands; write it without the separator"))
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A space before a quote makes the quote part of the cell, so it comes off here.
fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

fn names(line: &str, delimiter: u8) -> Vec<String> {
    let line = line.trim_start_matches('#');
    let record = reader(line, delimiter).into_records().next().and_then(Result::ok).unwrap_or_default();
    let record = if delimiter == b' ' { aligned_cells(&record) } else { record };
    record.iter().map(|cell| bare(cell).to_lowercase()).collect()
}

fn is_data(line: &str, delimiter: u8, least_numbers: usize) -> bool {
    let numbers = names(line, delimiter)
        .into_iter()
        .map(|cell| cell.replace(',', "."))
        .filter(|cell| cell.parse::<f64>().is_ok());
    let starts_as_number =
        line.trim_start_matches(['"', ' ', '\t']).starts_with(|first: char| first.is_ascii_digit() || first == '-');
    starts_as_number && numbers.count() >= least_numbers
}

fn aligned_cells(record: &StringRecord) -> StringRecord {
    let mut cells: StringRecord = record.iter().flat_map(str::split_whitespace).collect();
    cells.set_position(record.position().cloned());
    cells
}

/// Whether a cell such as `1,234` reads both as decimals and as thousands.
fn may_be_grouped(cell: &str, separator: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(separator).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && tail.bytes().all(|b| b.is_ascii_digit())
    })
}
