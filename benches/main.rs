//! The benchmark: each job beside its best alternative, as medians. Words on the command line
//! pick groups.

mod applications;
mod building;
mod images;
mod make;
mod migration;
mod sources;
mod table;

use table::Table;

type Group = (&'static str, fn(&mut Table));

const GROUPS: [Group; 6] = [
    ("building", building::measure),
    ("sources", sources::measure),
    ("images", images::measure),
    ("make", make::measure),
    ("migration", migration::measure),
    ("applications", applications::measure),
];

fn main() {
    let picked: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let mut table = Table::start();
    for (name, measure) in GROUPS {
        if picked.is_empty() || picked.iter().any(|word| word == name) {
            measure(&mut table);
        }
    }
}
