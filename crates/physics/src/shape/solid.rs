//! Whether a point is inside a tree's solid space.

use glam::Vec4;

use super::four::FourPlanes;
use super::nodes::{EMPTY, NodeKind, Nodes};
use crate::math::{Plane, Sphere};

/// The splits that have a solid leaf below them, four at a time and without their bounds. Most
/// points are shown to be in open space by these alone.
#[derive(Debug)]
pub(super) struct SolidSpace {
    /// The root's first. Empty if no split has a solid leaf below it.
    branches: Box<[Branch]>,
    all_solid: bool,
}

/// A split, and up to three of those that hang from it.
#[derive(Debug)]
struct Branch {
    planes: FourPlanes,
    /// For each set of planes that a point may be behind: a branch's index, [`SOLID`] or [`EMPTY`].
    next: [u32; 16],
}

const SOLID: u32 = EMPTY - 1;

#[derive(Clone, Copy)]
struct Split {
    plane: Plane,
    /// The positive one first.
    children: [Subtree; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Subtree {
    Open,
    Solid,
    /// An index among the splits.
    Mixed(usize),
}

/// The root, and the splits that are left when each subtree without solid space is one leaf.
fn pruned(nodes: &Nodes) -> (Subtree, Vec<Split>) {
    let (mut subtrees, mut splits) = (vec![Subtree::Open; nodes.all.len()], Vec::new());
    for (index, node) in nodes.all.iter().enumerate().rev() {
        match node.kind {
            NodeKind::Leaf { solid: true, .. } => subtrees[index] = Subtree::Solid,
            NodeKind::Leaf { .. } => {}
            NodeKind::Split { plane, positive, negative } => {
                let children = [positive, negative]
                    .map(|child| subtrees.get(child as usize).copied().unwrap_or(Subtree::Open));
                if children != [Subtree::Open; 2] {
                    subtrees[index] = Subtree::Mixed(splits.len());
                    splits.push(Split { plane, children });
                }
            }
        }
    }
    (subtrees.first().copied().unwrap_or(Subtree::Open), splits)
}

impl Branch {
    /// `number` gives the index of the branch that will start at a split.
    fn new(splits: &[Split], top: usize, mut number: impl FnMut(usize) -> u32) -> Self {
        let mut own = vec![top];
        for lane in 0..3 {
            let children = own.get(lane).map_or([Subtree::Open; 2], |&one| splits[one].children);
            own.extend(children.into_iter().filter_map(Subtree::split));
        }
        own.truncate(4);
        let next = std::array::from_fn(|behind| {
            let mut at = Subtree::Mixed(top);
            while let Some(lane) = own.iter().position(|&one| at == Subtree::Mixed(one)) {
                at = splits[own[lane]].children[behind >> lane & 1];
            }
            match at {
                Subtree::Open => EMPTY,
                Subtree::Solid => SOLID,
                Subtree::Mixed(split) => number(split),
            }
        });
        let planes: Vec<_> = own.iter().map(|&one| splits[one].plane).collect();
        Self { planes: FourPlanes::new(&planes), next }
    }
}

impl Subtree {
    fn split(self) -> Option<usize> {
        if let Self::Mixed(split) = self { Some(split) } else { None }
    }
}

impl SolidSpace {
    pub(super) fn new(nodes: &Nodes) -> Self {
        let (root, splits) = pruned(nodes);
        let (mut tops, mut numbers) = (Vec::from_iter(root.split()), vec![None; splits.len()]);
        let mut branches = Vec::new();
        while let Some(&top) = tops.get(branches.len()) {
            branches.push(Branch::new(&splits, top, |split| {
                *numbers[split].get_or_insert_with(|| {
                    tops.push(split);
                    tops.len() as u32 - 1
                })
            }));
        }
        Self { branches: branches.into(), all_solid: root == Subtree::Solid }
    }

    /// Whether the sphere's centre is in a solid leaf, and it overlaps the bounds of all above that.
    #[inline(always)]
    pub(super) fn buries(&self, nodes: &Nodes, sphere: &Sphere) -> bool {
        let mut index = 0;
        while let Some(branch) = self.branches.get(index as usize) {
            let behind = branch.planes.distances(sphere.centre).cmplt(Vec4::ZERO);
            index = branch.next[behind.bitmask() as usize % 16];
        }
        self.all_solid || index == SOLID && within_bounds(nodes, *sphere)
    }
}

#[cold]
fn within_bounds(nodes: &Nodes, sphere: Sphere) -> bool {
    let mut index = 0;
    while let Some(node) = nodes.get(index)
        && let NodeKind::Split { plane, positive, negative } = node.kind
    {
        if !node.bounds.overlaps(&sphere) {
            return false;
        }
        index = if plane.distance(sphere.centre) < 0.0 { negative } else { positive };
    }
    true
}
