//! Builds the move table of a piece with its restrictions.

use super::{MoveRule, MoveTable, Need, PoseRule, sum_of_prices, without_redundant};
use crate::model::setup::Setup;
use crate::rules::layers::LayerList;

impl MoveTable {
    /// Keeps the piece's pose numbers. A start pose that a route may leave only once gets a copy, the source.
    pub fn compile(setup: &Setup) -> Self {
        let mut layers = LayerList::new(setup);
        let covering = |pose: usize, layer| {
            setup.piece.poses[pose]
                .footprint
                .iter()
                .map(move |&at| Need { layer, at })
        };

        let mut poses: Vec<PoseRule> = (0..setup.piece.poses.len())
            .map(|pose| {
                let rest = covering(pose, layers.without(|tile| !tile.rests[pose])).collect();
                PoseRule {
                    rest,
                    ends: setup.ends[pose],
                    origin: pose,
                }
            })
            .collect();
        let mut seeds = vec![setup.start];
        if setup.round_trip || setup.avoid_between[setup.start] {
            poses.push(PoseRule {
                ends: false,
                ..poses[setup.start].clone()
            });
            seeds.insert(0, poses.len() - 1);
            seeds.truncate(if setup.round_trip { 1 } else { 2 });
        }

        let forks = setup.piece.forks();
        let mut moves = Vec::new();
        for (from, pose) in poses.iter().enumerate() {
            if setup.avoid_between[pose.origin] && from != seeds[0] {
                continue;
            }
            let entry = layers.without(|tile| !tile.enters[pose.origin]);
            let all = setup.piece.moves.iter().zip(&forks);
            for (m, is_fork) in all.filter(|(m, _)| m.from == pose.origin && !setup.avoid[m.to]) {
                let clear = m.clear.iter().map(|&square| Need::floor(square - m.step));
                let legs = clear.chain(layers.gates_of(m)).collect();
                let enter = if entry == 0 {
                    Vec::new()
                } else {
                    covering(m.to, entry).collect()
                };
                let price = sum_of_prices([m.price, setup.pose_prices[m.to]]);
                moves.push(MoveRule {
                    from,
                    to: m.to,
                    step: m.step,
                    range: m.range,
                    legs,
                    enter,
                    roll: m.roll,
                    fork: is_fork.then_some(m.to),
                    price,
                });
            }
        }
        Self {
            poses,
            moves: without_redundant(moves),
            layers: layers.layers,
            seeds,
        }
    }
}
