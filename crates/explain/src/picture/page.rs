//! The whole picture: the sentence, the two panels and the legend.

use footfall_physics::Vec3;
use glam::Vec2;
use textwrap::{Options, WordSplitter};

use super::Picture;
use super::canvas::{Canvas, LETTER, PANEL, escaped};
use crate::words::printable;

const STYLE: &str = include_str!("style.css");
/// The gap around and between the panels, in pixels.
const GUTTER: f32 = 20.0;
/// The characters in a line of the sentence, and the line's height in pixels.
const LINE_LENGTH: usize = 125;
const LINE_HEIGHT: f32 = 23.0;

pub(crate) fn page(name: &str, summary: &str, picture: Option<&Picture>) -> String {
    let whole_words =
        Options::new(LINE_LENGTH).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    let summary = &printable(summary);
    let lines = textwrap::wrap(summary, whole_words);
    let top = 44.0 + LINE_HEIGHT * lines.len() as f32;
    let (width, height) =
        (2.0 * PANEL.x + 3.0 * GUTTER, top + picture.map_or(0.0, |_| PANEL.y + 48.0));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\">\n<title>{}</title>\n\
             <style>\n{STYLE}</style>\n{}{}\
             <rect class=\"page\" width=\"{width}\" height=\"{height}\"/>\n\
             <text class=\"note\" x=\"{GUTTER}\" y=\"24\">{}</text>\n",
        escaped(summary),
        arrowhead("wanted"),
        arrowhead("normal"),
        escaped(name),
    );
    for (index, line) in lines.iter().enumerate() {
        let y = 48.0 + LINE_HEIGHT * index as f32;
        svg +=
            &format!("<text class=\"summary\" x=\"{GUTTER}\" y=\"{y}\">{}</text>\n", escaped(line));
    }
    svg + &picture.map(|picture| picture.views(top)).unwrap_or_default() + "</svg>\n"
}

impl Picture {
    fn views(&self, top: f32) -> String {
        let above = format!("From above, north up: x and y in {}", self.landblock());
        let mut svg = panel(Vec2::new(GUTTER, top), &above, &self.plan());
        let beside = "From the side: metres along the path, and z";
        svg += &panel(Vec2::new(2.0 * GUTTER + PANEL.x, top), beside, &self.section());
        svg + &self.legend(top + PANEL.y + 26.0)
    }

    /// The mover at both ends, both paths, the hits and the blocker's name.
    pub(super) fn draw_paths(&self, canvas: &mut Canvas, project: &dyn Fn(Vec3) -> Vec2) {
        let (start, end) = (self.start.origin, self.end());
        for (class, origin) in [("before", start), ("aim", self.wanted), ("after", end)] {
            for sphere in &self.spheres {
                canvas.circle(class, project(origin + sphere.centre), sphere.radius);
            }
        }
        // Lines run through the lower sphere's centre, where the floor does not hide them.
        let lift = self.spheres.first().map_or(Vec3::ZERO, |sphere| sphere.centre);
        let at = |origin: Vec3| project(origin + lift);
        if at(start).distance(at(self.wanted)) > canvas.metres(6.0) {
            canvas.line("wanted", [at(start), at(self.wanted)]);
        }
        canvas.line("path", self.path.iter().map(|&origin| at(origin)));
        canvas.dot("start", at(start), 4.0);
        canvas.dot("end", at(end), 4.0);
        if let Some((name, point)) = &self.blocker {
            canvas.callout(project(*point), name);
        }
        for mark in &self.marks {
            /// Short enough, in metres, for both ends of a normal to fall on one segment of a
            /// section.
            const STUB: f32 = 0.05;
            let point = project(mark.point);
            canvas.hit(point, (project(mark.point + mark.normal * STUB) - point) / STUB);
        }
    }

    fn legend(&self, y: f32) -> String {
        let line = |class| format!("<polyline class=\"{class}\" points=\"0,0 24,0\"/>");
        let disc = |class, r| format!("<circle class=\"{class}\" cx=\"16\" r=\"{r}\"/>");
        let entries = [
            (true, disc("start", 4), "start"),
            (true, line("wanted"), self.captions[0]),
            (self.path.len() > 1, line("path"), self.captions[1]),
            (!self.marks.is_empty(), disc("hit", 4), "hit and normal"),
            (self.blocker.is_some(), disc("culprit", 7), "what was in the way"),
            (!self.covered.is_empty(), disc("covered", 3), "ground searched"),
            (self.past.len() > 1, line("past"), "earlier reports"),
            (true, line("structure wall"), "walls"),
            (true, disc("scenery", 7), "scenery"),
            (true, disc("object", 7), "objects"),
            (true, disc("ethereal", 7), "ethereal"),
        ];
        let (mut svg, mut x) = (String::new(), GUTTER - 10.0);
        for (_, sample, caption) in entries.iter().filter(|entry| entry.0) {
            svg += &format!(
                "<g transform=\"translate({x} {y})\">{sample}\
                 <text class=\"note\" x=\"31\" y=\"4\">{caption}</text></g>\n"
            );
            x += 43.0 + 0.92 * LETTER * caption.len() as f32;
        }
        svg
    }
}

/// A nested `svg` clips what it holds.
fn panel(Vec2 { x, y }: Vec2, title: &str, drawing: &str) -> String {
    let size = format!("width=\"{}\" height=\"{}\"", PANEL.x, PANEL.y);
    format!(
        "<svg x=\"{x}\" y=\"{y}\" {size}>\n<rect class=\"void\" {size}/>\n{drawing}\
         <rect class=\"heading\" width=\"{}\" height=\"27\"/>\n\
         <text class=\"title\" x=\"10\" y=\"18\">{title}</text>\n\
         <rect class=\"frame\" {size}/>\n</svg>\n",
        PANEL.x
    )
}

fn arrowhead(class: &str) -> String {
    format!(
        "<marker id=\"{class}-head\" viewBox=\"0 0 10 10\" refX=\"8\" refY=\"5\" markerWidth=\"5\" \
         markerHeight=\"5\" orient=\"auto\"><path class=\"{class}-head\" d=\"M0 0L10 5L0 10z\"/></marker>\n"
    )
}
