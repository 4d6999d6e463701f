//! Whether an answer agrees with a recorded result, within what rounding explains.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use footfall_json::brief;
use footfall_physics::LANDBLOCK_SIDE;
use serde_json::{Value, json};

/// Metres.
const POSITION: f64 = 1e-3;
/// For each component of a normal, and between quaternions.
const DIRECTION: f64 = 1e-3;
/// Metres or radians a second.
const SPEED: f64 = 1e-2;
const SCALE: f64 = 1e-4;

/// How a field is compared.
#[derive(Clone, Copy)]
enum Test {
    Equal,
    Id,
    /// Ids, in any order.
    Ids,
    /// Names, in any order.
    Names,
    /// Numbers or points no further apart than this.
    Within(f64),
    Direction,
    Rotation,
    Plane,
    Statics,
}

/// The fields that count, each with its default and its test. A miss names the first that differs.
static FIELDS: LazyLock<Vec<(&str, Value, Test)>> = LazyLock::new(|| {
    vec![
        ("outcome", Value::Null, Test::Equal),
        ("verdict", Value::Null, Test::Equal),
        ("visible", Value::Null, Test::Equal),
        ("cell", Value::Null, Test::Id),
        ("origin", Value::Null, Test::Within(POSITION)),
        ("flags", json!([]), Test::Names),
        ("rotation", json!({"w": 1, "x": 0, "y": 0, "z": 0}), Test::Rotation),
        ("contact_cell", Value::Null, Test::Id),
        ("sliding_normal", Value::Null, Test::Direction),
        ("collision_normal", Value::Null, Test::Direction),
        ("hit_environment", json!(false), Test::Equal),
        ("collided", json!([]), Test::Ids),
        ("velocity", json!([0, 0, 0]), Test::Within(SPEED)),
        ("omega", json!([0, 0, 0]), Test::Within(SPEED)),
        ("state_cleared", json!([]), Test::Names),
        ("cells", json!([]), Test::Ids),
        ("height", Value::Null, Test::Within(POSITION)),
        ("normal", Value::Null, Test::Direction),
        ("water", json!("none"), Test::Equal),
        ("water_depth", json!(0), Test::Within(POSITION)),
        ("source", Value::Null, Test::Equal),
        ("scale", json!(1), Test::Within(SCALE)),
        ("statics", json!([]), Test::Statics),
        ("contact_plane", Value::Null, Test::Plane),
    ]
});

/// The first field in which an answer parts from the recorded result.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The field.
    pub field: String,
    /// As recorded; null if absent.
    pub expected: Value,
    /// As answered; null if absent.
    pub actual: Value,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: &Value| match value {
            Value::Null => "nothing".to_owned(),
            value => brief(&value.to_string(), 100),
        };
        write!(f, "{}: expected {}, got {}", self.field, show(&self.expected), show(&self.actual))
    }
}

/// Where `actual` parts from `expected` by more than the tolerances, if it does.
pub fn difference(expected: &Value, actual: &Value) -> Option<Difference> {
    FIELDS.iter().find_map(|(field, default, test)| {
        let [want, got] = [expected, actual]
            .map(|result| result.get(field).filter(|value| !value.is_null()).unwrap_or(default));
        let agrees = want == got || test.passes(want, got, expected) == Some(true);
        (!agrees).then(|| Difference {
            field: (*field).to_owned(),
            expected: want.clone(),
            actual: got.clone(),
        })
    })
}

/// The first recorded field that is not exactly as answered. Fields that only the answer has may be
/// newer than the recording, so they count only if [`difference`] knows them.
pub(crate) fn exact_difference(expected: &Value, actual: &Value) -> Option<Difference> {
    // Compared as text, which tells the two zeros apart.
    let differs = |(field, want): &(&String, &Value)| {
        let (want, got) = (want.to_string(), actual[field].to_string());
        want != got
    };
    let (field, want) = expected.as_object()?.iter().find(differs)?;
    Some(Difference { field: field.clone(), expected: want.clone(), actual: actual[field].clone() })
}

impl Test {
    /// `None` if either value has the wrong shape.
    fn passes(self, want: &Value, got: &Value, expected: &Value) -> Option<bool> {
        Some(match self {
            Self::Equal => want == got,
            Self::Id => id(want)? == id(got)?,
            Self::Ids => sorted(want, id)? == sorted(got, id)?,
            Self::Names => sorted(want, Value::as_str)? == sorted(got, Value::as_str)?,
            Self::Within(limit) => distance(&numbers(want)?, &numbers(got)?)? <= limit,
            Self::Direction => same_direction(&numbers(want)?, &numbers(got)?),
            Self::Rotation => {
                let (p, q) = (quaternion(want)?, quaternion(got)?);
                let opposite: Vec<f64> = q.iter().map(|part| -part).collect();
                distance(&p, &q)?.min(distance(&p, &opposite)?) <= DIRECTION
            }
            Self::Plane => same_plane(&numbers(want)?, &numbers(got)?, expected)?,
            Self::Statics => same_statics(want.as_array()?, got.as_array()?)?,
        })
    }
}

fn id(value: &Value) -> Option<u64> {
    let text = value.as_str()?.to_ascii_lowercase();
    u64::from_str_radix(text.strip_prefix("0x").unwrap_or(&text), 16).ok()
}

fn sorted<'a, T: Ord>(list: &'a Value, read: impl Fn(&'a Value) -> Option<T>) -> Option<Vec<T>> {
    let mut items: Vec<T> = list.as_array()?.iter().map(read).collect::<Option<_>>()?;
    items.sort();
    Some(items)
}

fn numbers(value: &Value) -> Option<Vec<f64>> {
    match value {
        Value::Array(items) => items.iter().map(Value::as_f64).collect(),
        single => Some(vec![single.as_f64()?]),
    }
}

fn quaternion(value: &Value) -> Option<Vec<f64>> {
    ["w", "x", "y", "z"].iter().map(|part| value[part].as_f64()).collect()
}

fn distance(a: &[f64], b: &[f64]) -> Option<f64> {
    (a.len() == b.len()).then(|| a.iter().zip(b).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt())
}

fn same_direction(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(x, y)| (x - y).abs() <= DIRECTION)
}

/// Planes agree if their normals do, and they pass equally close to the body.
fn same_plane(a: &[f64], b: &[f64], body: &Value) -> Option<bool> {
    let [x, y, z]: [f64; 3] = numbers(&body["origin"])?.try_into().ok()?;
    let cell = id(&body["cell"])?;
    let contact = id(&body["contact_cell"]).filter(|&id| id != 0).unwrap_or(cell);
    let apart = |shift: u32| {
        let blocks = f64::from((cell >> shift) as u8) - f64::from((contact >> shift) as u8);
        blocks * f64::from(LANDBLOCK_SIDE)
    };
    let height = |plane: &[f64]| match *plane {
        [nx, ny, nz, d] => Some(nx * (x + apart(24)) + ny * (y + apart(16)) + nz * z + d),
        _ => None,
    };
    Some((height(a)? - height(b)?).abs() <= POSITION && same_direction(&a[..3], &b[..3]))
}

/// The same objects, in any order.
fn same_statics(expected: &[Value], actual: &[Value]) -> Option<bool> {
    let key = |item: &Value| Some((id(&item["setup"])?, id(&item["cell"])?));
    let mut unmatched: BTreeMap<_, Vec<&Value>> = BTreeMap::new();
    for item in actual {
        unmatched.entry(key(item)?).or_default().push(item);
    }
    for item in expected {
        let pool = unmatched.get_mut(&key(item)?)?;
        pool.remove(pool.iter().position(|other| difference(item, other).is_none())?);
    }
    Some(expected.len() == actual.len())
}
