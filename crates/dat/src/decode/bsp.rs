//! The three kinds of BSP tree. They are stored depth first, and read without recursion.

use footfall_physics::records::{Node, Tree};
use footfall_physics::{Bounds, Plane, Sphere, Vec3};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, words};
use super::finite::Finite;
use crate::error::{Damage, damage};

/// The most levels in a physics tree, which physics descends by recursion. Retail stays under 512.
const MAX_PHYSICS_DEPTH: usize = 2048;
const POSITIVE: usize = 0;
const NEGATIVE: usize = 1;

/// A tree does not store its kind, which decides what its nodes hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Cell,
    Physics,
    Drawing,
}

/// A node of any kind of tree, unchecked.
#[derive(Default)]
struct Stored<'a> {
    /// `None` in a leaf.
    plane: Option<Plane>,
    bounds: Option<Sphere>,
    /// The indices of the positive and the negative child.
    children: [Option<u32>; 2],
    solid: bool,
    /// A physics leaf's polygon ids.
    polygons: &'a [u8],
}

/// What is still to be read. A node's own last fields come after its children.
enum Pending {
    Child { parent: usize, side: usize, depth: usize },
    Tail { node: usize, is_portal: bool },
}

struct Reader<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    kind: Kind,
    nodes: Vec<Stored<'a>>,
    pending: Vec<Pending>,
}

/// The nodes of a tree, in stored order. There is at least the root.
fn read<'a>(cursor: &mut Cursor<'a>, kind: Kind) -> Result<Vec<Stored<'a>>, Damage> {
    let mut reader = Reader { cursor, kind, nodes: Vec::new(), pending: Vec::new() };
    reader.head(1)?;
    while let Some(next) = reader.pending.pop() {
        match next {
            Pending::Child { parent, side, depth } => {
                reader.nodes[parent].children[side] = Some(reader.nodes.len() as u32);
                reader.head(depth)?;
            }
            Pending::Tail { node, is_portal } => {
                reader.nodes[node].bounds = reader.tail(is_portal)?;
            }
        }
    }
    Ok(reader.nodes)
}

/// The children that follow a node with this tag. The letters do not tell: `BPFL` and `BPOL` have
/// none, and neither has any unknown tag.
fn sides_of(tag: &[u8; 4]) -> &'static [usize] {
    match tag {
        b"BPnN" | b"BPIN" | b"PORT" => &[POSITIVE, NEGATIVE],
        b"BPnn" | b"BPIn" => &[POSITIVE],
        b"BpIN" | b"BpnN" => &[NEGATIVE],
        _ => &[],
    }
}

impl Reader<'_, '_> {
    /// Reads a node as far as its children.
    fn head(&mut self, depth: usize) -> Result<(), Damage> {
        if self.kind == Kind::Physics && depth > MAX_PHYSICS_DEPTH {
            return Err(damage!("a physics tree is more than {MAX_PHYSICS_DEPTH} levels deep"));
        }
        let tag = self.cursor.u32()?.to_be_bytes();
        if &tag == b"LEAF" {
            return self.leaf();
        }
        let node = self.nodes.len();
        self.nodes.push(Stored { plane: Some(self.cursor.plane()?), ..Stored::default() });
        self.pending.push(Pending::Tail { node, is_portal: &tag == b"PORT" });
        for &side in sides_of(&tag).iter().rev() {
            self.pending.push(Pending::Child { parent: node, side, depth: depth + 1 });
        }
        Ok(())
    }

    fn leaf(&mut self) -> Result<(), Damage> {
        self.cursor.skip(4)?; // The leaf's number.
        let mut leaf = Stored::default();
        if self.kind == Kind::Physics {
            leaf.solid = self.cursor.u32()? != 0;
            leaf.bounds = Some(self.cursor.sphere()?);
            let count = self.cursor.count()?;
            leaf.polygons = self.cursor.items(count, 2)?;
        }
        self.nodes.push(leaf);
        Ok(())
    }

    /// Reads what follows a node's children, and returns its bounds if it has any.
    fn tail(&mut self, is_portal: bool) -> Result<Option<Sphere>, Damage> {
        if self.kind != Kind::Drawing {
            return self.cursor.when(self.kind == Kind::Physics && !is_portal, Cursor::sphere);
        }
        let bounds = self.cursor.sphere()?;
        let polygon_count = self.cursor.count()?;
        let portal_count = self.cursor.when(is_portal, Cursor::count)?;
        self.cursor.items(polygon_count, 2)?;
        self.cursor.items(portal_count.unwrap_or(0), 4)?;
        Ok(Some(bounds))
    }
}

/// Reads a cell tree: the planes along its chain of positive children.
pub(super) fn bounding_planes(cursor: &mut Cursor) -> Result<Vec<Plane>, Damage> {
    let nodes = read(cursor, Kind::Cell)?;
    let chain = std::iter::successors(nodes.first(), |node| {
        node.children[POSITIVE].map(|child| &nodes[child as usize])
    });
    chain.filter_map(|node| node.plane).collect::<Vec<_>>().finite("a plane of a cell tree")
}

/// Walks a drawing tree, and returns its root's bounds unchecked.
pub(super) fn drawing_bounds(cursor: &mut Cursor) -> Result<Option<Sphere>, Damage> {
    Ok(read(cursor, Kind::Drawing)?.first().and_then(|root| root.bounds))
}

/// Reads the physics tree over `polygons`, which are given with their ids.
pub(super) fn physics_tree(
    cursor: &mut Cursor,
    polygons: Vec<(u16, Vec<Vec3>)>,
) -> Result<Tree, Damage> {
    let stored = read(cursor, Kind::Physics)?;
    let indices = polygons.iter().zip(0..).map(|(&(id, _), index)| (id, index)).collect();
    let polygons: Vec<_> = polygons.into_iter().map(|(_, corners)| corners).collect();
    let everything = sphere_around(&polygons);

    // Children that the file leaves out become empty leaves, after all the stored nodes.
    let mut node_count = stored.len() as u32;
    let mut index_of = |child: Option<u32>| {
        child.unwrap_or_else(|| {
            node_count += 1;
            node_count - 1
        })
    };
    let mut nodes = Vec::with_capacity(stored.len());
    for node in &stored {
        nodes.push(match node.plane {
            None => physics_leaf(node, &indices)?,
            Some(plane) => Node::Split {
                plane: plane.finite("a plane of a physics tree")?,
                // A portal node stores no bounds.
                bounds: node.bounds.unwrap_or(everything).finite("a bound of a physics tree")?,
                positive: index_of(node.children[POSITIVE]),
                negative: index_of(node.children[NEGATIVE]),
            },
        });
    }
    let empty = Node::Leaf { solid: false, bounds: Sphere::default(), polygons: Vec::new() };
    nodes.resize(node_count as usize, empty);
    Ok(Tree { polygons, nodes })
}

fn physics_leaf(leaf: &Stored, indices: &FxHashMap<u16, u32>) -> Result<Node, Damage> {
    let index_of = |id| indices.get(&id).copied().ok_or_else(|| damage!("it has no polygon {id}"));
    let polygons = words(leaf.polygons).map(index_of).collect::<Result<Vec<_>, _>>()?;
    let bounds = match leaf.bounds.unwrap_or_default().finite("a bound of a physics tree") {
        Err(_) if polygons.is_empty() => Sphere::default(),
        bounds => bounds?,
    };
    Ok(Node::Leaf { solid: leaf.solid, bounds, polygons })
}

fn sphere_around(polygons: &[Vec<Vec3>]) -> Sphere {
    let Bounds { min, max } =
        Bounds::around(polygons.iter().flatten().copied()).unwrap_or_default();
    Sphere { centre: min.midpoint(max), radius: min.distance(max) / 2.0 }
}
