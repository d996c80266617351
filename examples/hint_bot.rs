//! A game's hint button: after each move of a wayward player, it tells the best move from there.
//!
//! Run it with `cargo run --example hint_bot`.

use piecewalk::Error;
use piecewalk::game::Level;

fn main() -> Result<(), Error> {
    let level: Level = include_str!("levels/drawbridges.toml").parse()?;
    let mut solver = level.solver();
    let mut position = solver.start(level.start())?;

    // The player takes the last legal move three times, whatever the hint says.
    for _ in 0..3 {
        let Some(chosen) = position.moves()?.pop() else {
            break;
        };
        position = chosen.to().clone();
        print!("You played {chosen}. ");
        match solver.solve(&position, level.goals())? {
            Some(route) => println!("{} moves are left: {route}", route.length()),
            None => println!("The level can no longer be won."),
        }
    }

    // Then the game plays the rest.
    if let Some(route) = solver.solve(&position, level.goals())? {
        for made in route.moves() {
            let made = made?;
            println!("{made} leaves the block on {}", made.to().square());
        }
    }
    Ok(())
}
