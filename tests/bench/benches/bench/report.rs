//! The tables that are printed, and the sums behind their figures.

#[derive(Default)]
pub struct Report {
    rows: Vec<String>,
    /// Printed under the table.
    pub notes: Vec<String>,
}

impl Report {
    pub fn row(&mut self, measure: &str, target: &str, figure: String, met: bool) {
        self.rows.push(format!("| {measure} | {target} | {figure} | {} |", if met { "yes" } else { "NO" }));
    }

    pub fn print(&self) {
        println!("\n| measure | target | figure | met |\n|---|---|---|---|\n{}", self.rows.join("\n"));
        self.notes.iter().for_each(|note| println!("\n{note}"));
    }
}

/// Measurements, in ascending order.
pub struct Sample(pub Vec<f64>);

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

impl Sample {
    /// The least value that this share of the sample does not exceed.
    pub fn at(&self, share: f64) -> f64 {
        self.0[((self.0.len() as f64 * share).ceil() as usize).max(1) - 1]
    }

    pub fn median(&self) -> f64 {
        self.at(0.5)
    }

    pub fn spread(&self, decimals: usize) -> String {
        format!("{:.decimals$} ({:.decimals$} to {:.decimals$})", self.median(), self.at(0.0), self.at(1.0))
    }
}

/// The most memory that a running process has had resident, in MB. Linux only.
pub fn peak_megabytes(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
}
