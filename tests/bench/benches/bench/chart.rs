//! The lateness chart: for each delay, the share of callbacks that had come by then.

use crate::report::Sample;

const FILE: &str = "docs/lateness.svg";
const COLOURS: [&str; 2] = ["#0b62c4", "#b4500a"];

/// From 0.1 ms to 1 s, by powers of ten.
fn x(millis: f64) -> f64 {
    60.0 + (millis.clamp(0.1, 1000.0).log10() + 1.0) * 155.0
}

fn y(share: f64) -> f64 {
    280.0 - share * 220.0
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}" fill="{colour}">{text}</text>"#)
}

/// Writes the chart, and returns its place in the repository.
pub fn draw(samples: [(&str, &Sample); 2]) -> &'static str {
    let title = "Share of callbacks that had arrived, by lateness, at 200 a second";
    let mut lines = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 315" font-family="sans-serif" font-size="13">"#
            .to_owned(),
        format!(r#"<title>{title}</title><rect width="720" height="315" fill="white"/>"#),
        label(x(0.1), 22.0, "start", "#222", title),
    ];
    for millis in [0.1, 1.0, 10.0, 100.0, 1000.0] {
        lines.push(format!(r##"<path d="M{} {}V{}" stroke="#ddd"/>"##, x(millis), y(0.0), y(1.0)));
        lines.push(label(x(millis), y(0.0) + 20.0, "middle", "#555", &format!("{millis} ms")));
    }
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        lines.push(format!(r##"<path d="M{} {}H{}" stroke="#ddd"/>"##, x(0.1), y(share), x(1000.0)));
        lines.push(label(x(0.1) - 8.0, y(share) + 4.0, "end", "#555", &format!("{}%", share * 100.0)));
    }
    for ((name, sample), colour) in samples.into_iter().zip(COLOURS) {
        let point = |step| {
            let share = f64::from(step) / 200.0;
            format!("{:.1},{:.1}", x(sample.at(share)), y(share))
        };
        let points = (0..=200).map(point).collect::<Vec<_>>().join(" ");
        let p99 = sample.at(0.99);
        lines
            .push(format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#));
        lines.push(format!(r#"<circle cx="{:.1}" cy="{:.1}" r="4" fill="{colour}"/>"#, x(p99), y(0.99)));
        lines.push(label(x(p99), y(1.0) - 10.0, "middle", colour, &format!("{name}: p99 {p99:.1} ms")));
    }
    let path = format!("{}/../../{FILE}", env!("CARGO_MANIFEST_DIR"));
    std::fs::write(path, lines.join("\n") + "\n</svg>\n").unwrap();
    FILE
}
