//! Accuracies with their intervals, as inline SVG.

use crate::report::{
    chart::{COLOURS, GRID, INK},
    html::{escape, printable},
};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use std::{io, ops::Range};

const SIZE: (u32, u32) = (560, 320);
const LONGEST_TICK: usize = 12;

pub(super) struct Point {
    pub x: f64,
    pub accuracy: f64,
    pub interval: [f64; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lines {
    None,
    Joined,
    /// Joined, over the diagonal.
    Calibration,
}

pub(super) struct Plot<'a> {
    pub x: Range<f64>,
    pub x_title: &'a str,
    pub ticks: Vec<(f64, String)>,
    pub lines: Lines,
    /// Each keeps the colour of its place, even if one before it has no points.
    pub series: Vec<(&'a str, Vec<Point>)>,
}

impl Plot<'_> {
    /// With its legend. Empty without a point.
    pub fn html(&self) -> io::Result<String> {
        let key = |((name, _), RGBColor(r, g, b)): (&(&str, _), _)| {
            format!("<li><i style=\"background:rgb({r},{g},{b})\"></i>{}</li>", escape(name))
        };
        let legend: String = self.drawn().map(key).collect();
        if legend.is_empty() {
            return Ok(legend);
        }
        let mut svg = String::new();
        self.draw(&mut svg).map_err(io::Error::other)?;
        Ok(format!("<ul class=\"legend\">{legend}</ul>{svg}"))
    }

    fn drawn(&self) -> impl Iterator<Item = (&(&str, Vec<Point>), RGBColor)> {
        self.series
            .iter()
            .zip(COLOURS.into_iter().cycle())
            .filter(|(series, _)| !series.1.is_empty())
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let font = ("sans-serif", 15).into_font().color(&INK);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(10)
            .margin_right(28)
            .margin_bottom(46)
            .y_label_area_size(52)
            .build_cartesian_2d(self.x.clone(), 0.0..1.0)?;
        (chart.configure_mesh().disable_x_mesh().y_labels(6).max_light_lines(0))
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(font.clone())
            .y_label_formatter(&|share: &f64| format!("{:.0}%", 100.0 * share))
            .draw()?;
        let ticks = self.ticks.iter().map(|(x, text)| (*x, printable(text, LONGEST_TICK), 8));
        let title = ((self.x.start + self.x.end) / 2.0, self.x_title.to_owned(), 28);
        for (x, text, gap) in ticks.chain([title]) {
            let (x, y) = chart.backend_coord(&(x, 0.0));
            area.draw_text(&text, &font.pos(Pos::new(HPos::Center, VPos::Top)), (x, y + gap))?;
        }
        if self.lines == Lines::Calibration {
            chart.draw_series([PathElement::new([(0.0, 0.0), (1.0, 1.0)], INK.mix(0.3))])?;
        }
        for ((_, points), colour) in self.drawn() {
            let places = || points.iter().map(|point| (point.x, point.accuracy));
            if self.lines != Lines::None {
                chart.draw_series([PathElement::new(Vec::from_iter(places()), colour)])?;
            }
            chart.draw_series(points.iter().map(|point| {
                let ends = point.interval.map(|bound| (point.x, bound));
                PathElement::new(ends, colour.mix(0.5).stroke_width(2))
            }))?;
            chart.draw_series(places().map(|place| Circle::new(place, 4, colour.filled())))?;
        }
        area.present()
    }
}
