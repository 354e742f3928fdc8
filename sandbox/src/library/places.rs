//! Reads a crowd's `places`: a table with a row for each character, as a spreadsheet saves it.

use anyhow::{Result, anyhow, bail, ensure};
use csv::StringRecord;
use throng::glam::Vec3;
use throng::text::{decode, quoted};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header is looked for in so many rows, since a title may stand above it.
const TITLE_ROWS: usize = 50;
/// The columns that are read, each with the names that it may have once all but letters are taken out.
const COLUMNS: [(&str, &[&str]); 5] = [
    ("x", &["x", "xm"]),
    ("y", &["y", "ym"]),
    ("z", &["z", "zm"]),
    ("speed_m_s", &["speedms", "speed"]),
    ("facing_rad", &["facingrad"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaceRow {
    pub position: Vec3,
    pub speed_m_s: Option<f32>,
    pub facing_rad: Option<f32>,
    /// Its line in the file, from 1.
    pub line: u64,
}

#[derive(Debug)]
pub struct Places {
    pub rows: Vec<PlaceRow>,
    /// The names of the columns that mean nothing here.
    pub ignored: Vec<String>,
}

fn column_named(cell: &str) -> Option<usize> {
    let letters: String = cell.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    COLUMNS.iter().position(|(_, names)| names.contains(&letters.as_str()))
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text that is in memory and may have rows of any length gives no errors.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

fn is_header(record: &StringRecord) -> bool {
    record.iter().filter_map(column_named).filter(|&column| column < 3).count() >= 2
}

/// Notes how numbers are written, since `1,250` is another number beside `0.5` than beside `0,5`.
#[derive(Default)]
struct Marks {
    has_point: bool,
    /// The first cell that has a comma, with its line.
    first_comma: Option<(String, u64)>,
    /// Whether any comma cannot be one that groups thousands.
    has_decimal_comma: bool,
}

impl Marks {
    fn read(&mut self, cell: &str, line: u64) -> Option<f32> {
        self.has_point |= cell.contains('.');
        if let Some((whole, fraction)) = cell.split_once(',') {
            self.first_comma.get_or_insert_with(|| (cell.to_owned(), line));
            self.has_decimal_comma |= fraction.len() != 3 || whole.trim_start_matches('-').starts_with('0');
        }
        cell.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f32| number.abs() <= 1e9)
    }

    fn check(&self, separator: u8) -> Result<()> {
        match &self.first_comma {
            Some((cell, line)) if self.has_point || (separator == b',' && !self.has_decimal_comma) => bail!(
                "line {line}: the comma in {} could mark decimals or thousands; save the numbers without thousands separators",
                quoted(cell)
            ),
            _ => Ok(()),
        }
    }
}

/// For each of [`COLUMNS`], its index in the header.
fn columns_of(header: &StringRecord) -> Result<[Option<usize>; COLUMNS.len()]> {
    let mut indices = [None; COLUMNS.len()];
    for (index, column) in header.iter().enumerate().filter_map(|(index, cell)| Some((index, column_named(cell)?))) {
        ensure!(indices[column].replace(index).is_none(), "there are two columns for {}", COLUMNS[column].0);
    }
    for needed in [0, 2] {
        ensure!(
            indices[needed].is_some(),
            "there is no column {}; the ground is x and z, and y is up",
            COLUMNS[needed].0
        );
    }
    Ok(indices)
}

pub fn parse(bytes: &[u8]) -> Result<Places> {
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let header_row =
        |separator| Some((records(&text, separator).take(TITLE_ROWS).position(|it| is_header(&it))?, separator));
    let (header_row, separator) = SEPARATORS.into_iter().filter_map(header_row).min().ok_or_else(|| {
        anyhow!(
            "no row names the columns; start with x,y,z or x,y,z,speed_m_s, with commas, semicolons or tabs between"
        )
    })?;
    let mut records = records(&text, separator).skip(header_row);
    let header = records.next().unwrap_or_default();
    let indices = columns_of(&header)?;

    let (mut rows, mut marks) = (Vec::new(), Marks::default());
    // A comment's mark stands alone, which tells it from a spreadsheet's `#N/A`.
    let is_comment = |record: &StringRecord| record[0].split(' ').next() == Some("#");
    let is_blank = |record: &StringRecord| record.iter().all(str::is_empty) || is_comment(record);
    let (mut line, mut counted) = (1, 0);
    for record in records.filter(|record| !is_blank(record)) {
        // A record's position is that of the empty lines before it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count() as u64;
        let has_more_cells = record.iter().skip(header.len()).any(|cell| !cell.is_empty());
        ensure!(
            !has_more_cells,
            "line {line} has more cells than the header; if its commas mark decimals, put semicolons between cells"
        );
        let mut values = [None; COLUMNS.len()];
        for (column, index) in indices.iter().enumerate().filter_map(|(column, index)| Some((column, (*index)?))) {
            let (cell, name) = (record.get(index).unwrap_or_default(), COLUMNS[column].0);
            ensure!(!cell.is_empty() || column > 2, "line {line} has no {name}");
            values[column] = marks.read(cell, line);
            ensure!(
                cell.is_empty() || values[column].is_some(),
                "line {line}: {name} is {}, which is not a plain number",
                quoted(cell)
            );
        }
        let [x, y, z, speed_m_s, facing_rad] = values;
        rows.push(PlaceRow {
            position: Vec3::from_array([x, y, z].map(Option::unwrap_or_default)),
            speed_m_s,
            facing_rad,
            line,
        });
    }
    marks.check(separator)?;
    ensure!(!rows.is_empty(), "there are no rows under the header");
    let ignored = header.iter().filter(|cell| !cell.is_empty() && column_named(cell).is_none());
    Ok(Places { rows, ignored: ignored.map(str::to_owned).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<(Vec3, Option<f32>)> {
        parse(text.as_bytes()).unwrap().rows.iter().map(|row| (row.position, row.speed_m_s)).collect()
    }

    #[test]
    fn a_table_reads_the_same_however_a_spreadsheet_saves_it() {
        let clean = values("x,y,z,speed_m_s\n1.5,0,-2,1.25\n3,0,4,\n");
        assert_eq!(clean, [(Vec3::new(1.5, 0.0, -2.0), Some(1.25)), (Vec3::new(3.0, 0.0, 4.0), None)]);
        for text in [
            "\u{feff}sep=;\r\nX;Y;Z;Speed (m/s);\r\n1,5;0;\u{2212}2;1,25;\r\n;;;;\r\n3;0;4;;\r\n",
            "Start places, hall 2\r\rname\tz\tx\tspeed\rAda\t-2\t1.5\t1.25\rBo\t4\t3",
            "\"x\",\"y\",\"z\",\"speed_m_s\"\n\"1,5\",0,-2,\"1,25\"\n\n# the last\n 3 , 0 , 4\n",
        ] {
            assert_eq!(values(text), clean, "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_line() {
        for (text, message) in [
            ("1,2,3\n", "no row names the columns"),
            ("x,y\n1,2\n", "no column z"),
            ("x,z,X\n1,2,3\n", "two columns for x"),
            ("x,y,z\n", "no rows"),
            ("x,y,z\n1,5,0,2\n", "line 2 has more cells"),
            ("x,y,z\n\n\n1,,2\n", "line 4 has no y"),
            ("x,y,z\r\n1,0,2\r\n\r\nTotal,0,2\r\n", "line 4: x is \"Total\""),
            ("x,y,z\n\"1,250\",0,2\n", "line 2: the comma in \"1,250\""),
            ("x;y;z\n0.5;0;2\n1,5;0;2\n", "line 3: the comma"),
            ("x,y,z\nnan,0,2\n", "not a plain number"),
            ("x,y,z\n1,0,2\n#N/A,0,2\n", "line 3: x is \"#N/A\""),
        ] {
            let error = parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
