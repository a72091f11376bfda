//! Reads the results of conditions and `check` blocks.

use std::collections::BTreeSet;

use itertools::Itertools;
use prost::bytes::Bytes;

use super::maker::Maker;
use super::wire;
use crate::input::refusal::Refusal;
use crate::plan::FailedCheck;

const UNKNOWN: i32 = 0;
const PASS: i32 = 1;

/// The blocks that have conditions, and the instances for which one fails.
pub fn read(
    checks: Vec<Bytes>,
    maker: Maker,
) -> Result<(BTreeSet<String>, Vec<FailedCheck>), Refusal> {
    let (mut checked, mut failed) = (BTreeSet::new(), Vec::new());
    for check in checks {
        if maker.has_flat_checks() {
            let wire::Condition { address, holds, message } = wire::decode(check)?;
            if holds == Some(false) {
                failed.push((String::new(), FailedCheck { address, messages: vec![message] }));
            }
            continue;
        }
        let wire::Check { block, results } = wire::decode(check)?;
        for result in results {
            let wire::CheckResult { address, status, messages } = wire::decode(result)?;
            if !matches!(status, UNKNOWN | PASS) {
                let messages = messages.into_iter().sorted().collect();
                failed.push((block.clone(), FailedCheck { address, messages }));
            }
        }
        checked.insert(block);
    }
    let failed =
        failed.into_iter().sorted_by(|a, b| (&a.0, &a.1.address).cmp(&(&b.0, &b.1.address)));
    Ok((checked, failed.map(|(_, check)| check).collect()))
}
