//! Line charts in SVG.

/// The drawing's size, and the plot's left, right, top and bottom within it.
const SIZE: [f64; 2] = [420.0, 230.0];
const PLOT: [f64; 4] = [44.0, 398.0, 10.0, 194.0];

pub(super) struct LineChart {
    pub(super) title: &'static str,
    pub(super) axes: [Axis; 2],
    pub(super) series: Vec<Series>,
}

pub(super) struct Series {
    name: &'static str,
    points: Vec<[f64; 2]>,
    /// A reference to judge the others by, drawn dashed.
    is_guide: bool,
}

impl Series {
    pub(super) fn line(name: &'static str, points: Vec<[f64; 2]>) -> Self {
        Self { name, points, is_guide: false }
    }

    pub(super) fn guide(name: &'static str, points: Vec<[f64; 2]>) -> Self {
        Self { name, points, is_guide: true }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Axis {
    /// From 0, with this caption.
    Linear(&'static str),
    Logarithmic,
    /// 0 is the least value, 1 is p90, 2 is p99, and so on.
    Nines,
}

impl Axis {
    fn project(self, value: f64) -> f64 {
        /// Smaller values, in milliseconds, are drawn as this.
        const FLOOR: f64 = 0.1;
        if matches!(self, Self::Logarithmic) { value.max(FLOOR).log10() } else { value }
    }

    fn caption(self) -> &'static str {
        match self {
            Self::Linear(caption) => caption,
            Self::Logarithmic => "",
            Self::Nines => "percentile",
        }
    }

    /// At least two labelled marks, projected, that enclose the projected `values`.
    fn marks(self, values: impl Iterator<Item = f64> + Clone) -> Vec<(f64, String)> {
        let most = values.clone().fold(0.0, f64::max);
        match self {
            Self::Linear(_) => {
                let most = if most > 0.0 { most } else { 1.0 };
                let power = 10_f64.powf((most / 5.0).log10().floor());
                let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
                let step = steps.into_iter().find(|s| most / s <= 6.0).unwrap_or(10.0 * power);
                let marks = (0..=(most / step - 0.02).ceil() as i32).map(|n| f64::from(n) * step);
                marks.map(|mark| (mark, short(mark))).collect()
            }
            Self::Logarithmic => {
                let powers =
                    values.fold(0.0, f64::min).floor() as i32..=most.ceil().max(1.0) as i32;
                powers.map(|power| (power.into(), short(10_f64.powi(power)))).collect()
            }
            Self::Nines => {
                let labels = ["0", "90", "99", "99.9", "99.99"];
                (0..).map(f64::from).zip(labels.map(String::from)).collect()
            }
        }
    }
}

fn short(value: f64) -> String {
    let (value, unit) = match value {
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{unit}", (value * 1000.0).round() / 1000.0)
}

/// One axis, fitted to its values and its length.
struct Scale {
    axis: Axis,
    marks: Vec<(f64, String)>,
    pixels: [f64; 2],
}

impl Scale {
    fn pixel(&self, projected: f64) -> f64 {
        let (first, last) = (self.marks[0].0, self.marks[self.marks.len() - 1].0);
        self.pixels[0] + (projected - first) / (last - first) * (self.pixels[1] - self.pixels[0])
    }

    fn place(&self, value: f64) -> f64 {
        self.pixel(self.axis.project(value))
    }
}

impl LineChart {
    pub(super) fn html(&self) -> String {
        let ([width, height], [left, right, top, bottom]) = (SIZE, PLOT);
        let (x, y) = (self.scale(0, [left, right]), self.scale(1, [bottom, top]));
        let (mut drawing, mut legend) = (grid(&x, &y), String::new());
        for (number, series) in self.series.iter().enumerate() {
            let class = if series.is_guide { "guide".into() } else { format!("c{number}") };
            let point = |p: &[f64; 2]| format!("{:.1},{:.1} ", x.place(p[0]), y.place(p[1]));
            // The first point is given twice, so that a lone one shows as a dot.
            let points = series.points.iter().take(1).chain(&series.points).map(point);
            drawing +=
                &format!("<polyline class={class} points='{}'/>", points.collect::<String>());
            legend += &format!("<span><i class={class}></i>{}</span>", series.name);
        }
        let title = self.title;
        format!(
            "<figure><figcaption>{title}</figcaption>\
             <svg viewBox='0 0 {width} {height}' role=img aria-label='{title}'>{drawing}</svg>\
             <div class=legend>{legend}</div></figure>\n"
        )
    }

    fn scale(&self, dimension: usize, pixels: [f64; 2]) -> Scale {
        let axis = self.axes[dimension];
        let points = self.series.iter().flat_map(|series| &series.points);
        Scale { axis, marks: axis.marks(points.map(|p| axis.project(p[dimension]))), pixels }
    }
}

fn grid(x: &Scale, y: &Scale) -> String {
    let [left, right, top, bottom] = PLOT;
    let label = |x: f64, y: f64, anchor: &str, words: &str| {
        format!("<text x={x:.0} y={y:.0} text-anchor={anchor}>{words}</text>")
    };
    let mut svg = label(left.midpoint(right), SIZE[1] - 4.0, "middle", x.axis.caption());
    for (at, words) in x.marks.iter().map(|(mark, words)| (x.pixel(*mark), words)) {
        svg += &format!("<path class=grid d='M{at:.1} {top}V{bottom}'/>");
        svg += &label(at, bottom + 15.0, "middle", words);
    }
    for (at, words) in y.marks.iter().map(|(mark, words)| (y.pixel(*mark), words)) {
        svg += &format!("<path class=grid d='M{left} {at:.1}H{right}'/>");
        svg += &label(left - 6.0, at + 4.0, "end", words);
    }
    svg
}
