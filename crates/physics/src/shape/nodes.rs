//! The nodes of a physics BSP tree, laid out flat.

use super::polygon::Polygon;
use super::slabs::{Groups, group_of};
use crate::math::{Plane, Sphere};
use crate::records;

#[derive(Debug)]
pub(super) struct Nodes {
    /// The root first, and each child after its parent.
    pub(super) all: Box<[Node]>,
    /// Every leaf's polygon indices, end to end.
    listed: Box<[u32]>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) bounds: Sphere,
    pub(super) kind: NodeKind,
    /// The polygons listed in it or below it.
    pub(super) groups: Groups,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    Split {
        plane: Plane,
        positive: u32,
        negative: u32,
    },
    /// Its polygons are `listed[start..end]`.
    Leaf {
        solid: bool,
        start: u32,
        end: u32,
    },
}

/// Stands for a leaf with no polygons, which answers no to everything, even if it is solid.
pub(super) const EMPTY: u32 = u32::MAX;

impl Nodes {
    /// Lays a record out for queries, or says why it is not a tree.
    pub(super) fn new(record: &records::Tree, polygons: &[Polygon]) -> Result<Self, &'static str> {
        let is_empty = |node: &records::Node| matches!(node, records::Node::Leaf { polygons, .. } if polygons.is_empty());
        let mut kept = 0..;
        let index_of: Vec<u32> = record
            .nodes
            .iter()
            .map(|node| if is_empty(node) { EMPTY } else { kept.next().unwrap_or(EMPTY) })
            .collect();

        let (mut nodes, mut listed) = (Vec::new(), Vec::new());
        for (parent, node) in record.nodes.iter().enumerate().filter(|(_, node)| !is_empty(node)) {
            let child = |index: u32| match index_of.get(index as usize) {
                Some(&kept) if index as usize > parent => Ok(kept),
                _ => Err("a split's child is not among the nodes after it"),
            };
            nodes.push(match *node {
                records::Node::Split { plane, bounds, positive, negative } => {
                    let (positive, negative) = (child(positive)?, child(negative)?);
                    Node { bounds, kind: NodeKind::Split { plane, positive, negative }, groups: 0 }
                }
                records::Node::Leaf { solid, bounds, polygons: ref indices } => {
                    let start = listed.len() as u32;
                    for &index in indices {
                        let polygon =
                            polygons.get(index as usize).ok_or("a leaf lists no polygon")?;
                        listed.extend(polygon.has_area().then_some(index));
                    }
                    let groups =
                        indices.iter().fold(0, |all, &index| all | group_of(index as usize));
                    Node {
                        bounds,
                        kind: NodeKind::Leaf { solid, start, end: listed.len() as u32 },
                        groups,
                    }
                }
            });
        }
        for index in (0..nodes.len()).rev() {
            if let NodeKind::Split { positive, negative, .. } = nodes[index].kind {
                let below = |child: u32| nodes.get(child as usize).map_or(0, |node| node.groups);
                nodes[index].groups = below(positive) | below(negative);
            }
        }
        Ok(Self { all: nodes.into(), listed: listed.into() })
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> Option<&Node> {
        self.all.get(index as usize)
    }

    /// The indices of a leaf's polygons.
    #[inline(always)]
    pub(super) fn listed(&self, start: u32, end: u32) -> &[u32] {
        &self.listed[start as usize..end as usize]
    }
}
