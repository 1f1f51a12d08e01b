//! Horizontal bars of shares, as inline SVG.

use super::html::{number, printable};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use std::io;

const WIDTH: u32 = 560;
const ROW_HEIGHT: u32 = 22;
const AXIS_HEIGHT: u32 = 26;
const LABEL_WIDTH: u32 = 118;
const NOTE_WIDTH: u32 = 84;
const LONGEST_LABEL: usize = 17;
pub(super) const INK: RGBColor = RGBColor(0x33, 0x3B, 0x45);
pub(super) const GRID: RGBColor = RGBColor(0xE3, 0xE6, 0xEA);

/// A colour for each series, and grey for the rest.
pub(super) const COLOURS: [RGBColor; 10] = [
    RGBColor(0x44, 0x77, 0xAA),
    RGBColor(0xEE, 0x77, 0x33),
    RGBColor(0x22, 0x88, 0x33),
    RGBColor(0xCC, 0x33, 0x11),
    RGBColor(0x66, 0xCC, 0xEE),
    RGBColor(0xAA, 0x33, 0x77),
    RGBColor(0xCC, 0xBB, 0x44),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x44, 0xAA, 0x99),
    RGBColor(0xBB, 0xBB, 0xBB),
];

pub(super) struct Bar {
    pub label: String,
    /// A count for each of [`COLOURS`].
    pub parts: Vec<u64>,
    /// The count that would fill the row.
    pub whole: u64,
}

pub(super) fn bars(bars: &[Bar]) -> io::Result<String> {
    let mut svg = String::new();
    draw(bars, &mut svg).map_err(io::Error::other)?;
    Ok(svg)
}

fn draw(bars: &[Bar], svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let rows = bars.len() as f64;
    let size = (WIDTH, bars.len() as u32 * ROW_HEIGHT + AXIS_HEIGHT);
    let area = SVGBackend::with_string(svg, size).into_drawing_area();
    let font = ("sans-serif", 15).into_font().color(&INK);
    let mut chart = ChartBuilder::on(&area)
        .margin_left(LABEL_WIDTH)
        .margin_right(NOTE_WIDTH)
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(0.0..100.0, 0.0..rows)?;
    (chart.configure_mesh().disable_y_mesh().x_labels(6).max_light_lines(0))
        .bold_line_style(GRID)
        .axis_style(GRID)
        .label_style(font.clone())
        .x_label_formatter(&|share: &f64| format!("{share:.0}%"))
        .draw()?;
    for (row, bar) in bars.iter().enumerate() {
        let (middle, mut done) = (rows - row as f64 - 0.5, 0);
        let share = |count: u64| 100.0 * count as f64 / bar.whole.max(1) as f64;
        let parts = bar.parts.iter().zip(COLOURS).filter(|part| *part.0 > 0);
        chart.draw_series(parts.map(|(&count, colour)| {
            done += count;
            Rectangle::new(
                [(share(done - count), middle + 0.38), (share(done), middle - 0.38)],
                colour.filled(),
            )
        }))?;
        let label = printable(&bar.label, LONGEST_LABEL);
        for (text, at, gap, side) in
            [(label, 0.0, -8, HPos::Right), (number(done), 100.0, 8, HPos::Left)]
        {
            let (x, y) = chart.backend_coord(&(at, middle));
            area.draw_text(&text, &font.pos(Pos::new(side, VPos::Center)), (x + gap, y))?;
        }
    }
    area.present()
}
