//! One panel of the picture: metres in, SVG out.

use std::collections::HashSet;

use glam::Vec2;

use crate::words::printable;

/// A panel's size, in pixels.
pub(super) const PANEL: Vec2 = Vec2::new(580.0, 500.0);
/// The average width of a label's character, in pixels.
pub(super) const LETTER: f32 = 7.6;

pub(super) struct Canvas {
    /// The point in the middle of the panel.
    centre: Vec2,
    /// Pixels to the metre.
    scale: f32,
    pub(super) svg: String,
}

impl Canvas {
    /// A panel that shows all of `points`, with at least `margin` metres to spare.
    pub(super) fn showing(points: impl Iterator<Item = Vec2>, margin: f32) -> Self {
        /// Room is left for labels by showing this much more than is needed.
        const SLACK: f32 = 1.15;
        let span = |(min, max): (Vec2, Vec2), point| (min.min(point), max.max(point));
        let (min, max) = points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), span);
        let scale = (PANEL / ((max - min) * SLACK + 2.0 * margin)).min_element();
        Self { centre: min.midpoint(max), scale, svg: String::new() }
    }

    /// The lowest and highest corners of what it shows.
    pub(super) fn view(&self) -> (Vec2, Vec2) {
        let half = PANEL / (2.0 * self.scale);
        (self.centre - half, self.centre + half)
    }

    /// A number of pixels, in metres.
    pub(super) fn metres(&self, pixels: f32) -> f32 {
        pixels / self.scale
    }

    fn pixel(&self, point: Vec2) -> Vec2 {
        PANEL / 2.0 + (point - self.centre) * Vec2::new(self.scale, -self.scale)
    }

    fn points(&self, points: impl IntoIterator<Item = Vec2>) -> String {
        let pixels = points.into_iter().map(|point| self.pixel(point));
        pixels.map(|Vec2 { x, y }| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn polygon(&mut self, class: &str, corners: impl IntoIterator<Item = Vec2>) {
        self.svg += &format!("<polygon class=\"{class}\" points=\"{}\"/>\n", self.points(corners));
    }

    pub(super) fn line(&mut self, class: &str, points: impl IntoIterator<Item = Vec2>) {
        self.svg += &format!("<polyline class=\"{class}\" points=\"{}\"/>\n", self.points(points));
    }

    /// However small it is, it stays visible.
    pub(super) fn circle(&mut self, class: &str, centre: Vec2, radius: f32) {
        let (Vec2 { x, y }, r) = (self.pixel(centre), (radius * self.scale).max(1.5));
        self.svg +=
            &format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{r:.1}\"/>\n");
    }

    pub(super) fn dot(&mut self, class: &str, centre: Vec2, pixels: f32) {
        self.circle(class, centre, self.metres(pixels));
    }

    /// Many dots. Those that would lie on one another are drawn once.
    pub(super) fn dots(&mut self, class: &str, centres: impl Iterator<Item = Vec2>) {
        /// Pixels.
        const RADIUS: f32 = 2.2;
        let mut taken = HashSet::new();
        for centre in centres {
            let pixel = self.pixel(centre);
            let is_seen = pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(PANEL).all();
            if is_seen && taken.insert((pixel / (2.0 * RADIUS)).to_array().map(|it| it as i32)) {
                self.dot(class, centre, RADIUS);
            }
        }
    }

    /// A hit, with an arrow along its normal.
    pub(super) fn hit(&mut self, point: Vec2, normal: Vec2) {
        /// A normal that points mostly at the viewer gets no arrow.
        const LEAST_SEEN: f32 = 0.3;
        if normal.length() > LEAST_SEEN {
            self.line("normal", [point, point + normal.normalize() * self.metres(26.0)]);
        }
        self.dot("hit", point, 4.5);
    }

    /// A label in a corner of the panel, with a leader to `point`.
    pub(super) fn callout(&mut self, point: Vec2, text: &str) {
        let (to, width) = (self.pixel(point), LETTER * text.chars().count() as f32 + 20.0);
        let left = if to.x < PANEL.x / 2.0 - 20.0 { 12.0 } else { PANEL.x - 12.0 - width };
        let (x, text) = (left + width / 2.0, escaped(text));
        self.svg += &format!(
            "<path class=\"leader\" d=\"M{x:.1} 62L{:.1} {:.1}\"/>\n\
             <rect class=\"callout\" x=\"{left:.1}\" y=\"38\" width=\"{width:.1}\" height=\"25\" rx=\"5\"/>\n\
             <text class=\"culprit-name\" x=\"{x:.1}\" y=\"55\">{text}</text>\n",
            to.x, to.y
        );
    }

    /// Small text, `offset` pixels from a point.
    pub(super) fn label(&mut self, class: &str, point: Vec2, offset: Vec2, text: &str) {
        let Vec2 { x, y } = self.pixel(point) + offset;
        self.svg += &format!(
            "<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n",
            escaped(text)
        );
    }

    /// Lines at round distances, numbered along the bottom and the left.
    pub(super) fn grid(&mut self) {
        /// The least gap between lines, in pixels.
        const SPACING: f32 = 55.0;
        let least = self.metres(SPACING);
        let decade = 10_f32.powf(least.log10().floor());
        let gap = [1.0, 2.0, 5.0].map(|n| n * decade).into_iter().find(|&gap| gap >= least);
        let gap = gap.unwrap_or(10.0 * decade);
        let digits = usize::from(gap < 1.0);
        let (min, max) = self.view();
        let edge = self.metres(24.0);
        let ticks = |low: f32, high: f32| {
            let first = ((low + edge) / gap).ceil();
            let all = (0..=(PANEL.x / SPACING) as u8).map(move |n| (first + f32::from(n)) * gap);
            all.take_while(move |&tick| tick < high - edge)
        };
        for x in ticks(min.x, max.x) {
            self.line("grid", [min.with_x(x), max.with_x(x)]);
            self.label("tick x", min.with_x(x), Vec2::new(0.0, -6.0), &format!("{x:.digits$}"));
        }
        for y in ticks(min.y, max.y - edge) {
            self.line("grid", [min.with_y(y), max.with_y(y)]);
            self.label("tick", min.with_y(y), Vec2::new(5.0, -3.0), &format!("{y:.digits$}"));
        }
    }
}

/// Text that stays text inside an element.
pub(super) fn escaped(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}
