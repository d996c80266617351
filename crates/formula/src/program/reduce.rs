//! The same program, modulo a number.

use super::block::Block;
use super::build::{Function, Program};
use super::expr::{Expr, ExprKind};

/// What `f` is called once another function reduces its value.
const EXACT: &str = "exact";

impl Program {
    /// For a count, which is never negative.
    pub fn count_modulo(mut self, modulus: u64) -> Self {
        if let Some(entry) = self.functions.last_mut() {
            entry.body.change_results(&|count| count % modulus);
        }
        self
    }

    /// For a cost, whose -1 stands for no route and is kept.
    pub fn cost_modulo(mut self, modulus: u64) -> Self {
        let Some(entry) = self.functions.pop() else {
            return self;
        };
        let arguments = entry.parameters.iter().map(Expr::variable).collect();
        let mut body = Block::default();
        let cost = body.define("cost", Expr::new(ExprKind::Call(EXACT.into(), arguments)));
        body.give(Expr::select(cost.less_than(0), -1, &cost % modulus));
        self.functions.push(Function {
            name: EXACT.into(),
            ..entry.clone()
        });
        self.functions.push(Function { body, ..entry });
        self
    }
}
