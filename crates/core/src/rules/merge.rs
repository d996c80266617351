//! Merges the poses that a question cannot tell apart.
//!
//! Two poses are alike when they rest on the same tiles, both may end a route or neither, and their moves lead
//! to poses that are alike. `purpose` knows the boards on which that changes no answer.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::move_table::{MoveRule, MoveTable, without_redundant};
use super::purpose::Purpose;
use crate::model::board::Board;

impl MoveTable {
    /// With the poses that are alike made one, if that is safe for this purpose on this board.
    pub fn merged_on(self, board: &Board, purpose: Purpose) -> Self {
        match purpose.lets_poses_merge(&self, board) {
            true => merged(&self),
            false => self,
        }
    }

    /// The seeds, and the poses to which moves lead from them.
    pub fn reachable_poses(&self) -> Vec<usize> {
        let mut found = self.seeds.clone();
        let mut next = 0;
        while let Some(&pose) = found.get(next) {
            for m in self.moves_from(pose) {
                if !found.contains(&m.to) {
                    found.push(m.to);
                }
            }
            next += 1;
        }
        found
    }
}

pub(super) fn merged(rules: &MoveTable) -> MoveTable {
    let used = rules.reachable_poses();
    let mut class = classes(rules, &used, |pose| {
        (&rules.poses[pose].rest, rules.poses[pose].ends)
    });
    loop {
        let finer = classes(rules, &used, |pose| {
            let moves = rules.moves_from(pose).iter();
            (
                class[pose],
                moves
                    .map(|m| {
                        (
                            m.step,
                            m.range,
                            m.roll,
                            m.price,
                            &m.legs,
                            &m.enter,
                            class[m.to],
                        )
                    })
                    .collect::<Vec<_>>(),
            )
        });
        if finer == class {
            break;
        }
        class = finer;
    }
    let (mut poses, mut moves) = (Vec::new(), Vec::new());
    for &pose in &used {
        if class[pose] == poses.len() {
            poses.push(rules.poses[pose].clone());
            moves.extend(rules.moves_from(pose).iter().map(|m| MoveRule {
                from: class[pose],
                to: class[m.to],
                ..m.clone()
            }));
        }
    }
    let mut seeds: Vec<usize> = rules.seeds.iter().map(|&seed| class[seed]).collect();
    seeds.dedup();
    MoveTable {
        poses,
        moves: without_redundant(moves),
        layers: rules.layers.clone(),
        seeds,
    }
}

/// Numbers the `used` poses by their signatures, in order of first appearance.
fn classes<S: Hash + Eq>(
    rules: &MoveTable,
    used: &[usize],
    signature: impl Fn(usize) -> S,
) -> Vec<usize> {
    let mut numbers = FxHashMap::default();
    let mut class = vec![0; rules.poses.len()];
    for &pose in used {
        let next = numbers.len();
        class[pose] = *numbers.entry(signature(pose)).or_insert(next);
    }
    class
}
