//! A burst on a new table, at full size.

use ringback_bench::burst::Burst;
use ringback_core::time::SECOND;
use ringback_test_support::capacity::{BackPressure, PARTITION_UNITS};

use crate::report::Report;

pub async fn bursts(report: &mut Report) {
    let usual = Burst {
        jobs: 100_000,
        receiver_time: SECOND / 5,
        partition_units: PARTITION_UNITS,
        back_pressure: BackPressure::OnWritesToTheIndex,
    };
    for (name, burst) in [
        ("100,000 due at one instant on a new table", usual),
        ("The same, and the receiver takes 10 s", Burst { receiver_time: SECOND * 10, ..usual }),
        (
            "The same, and a full index holds back every write",
            Burst { receiver_time: SECOND * 10, back_pressure: BackPressure::OnEveryWrite, ..usual },
        ),
    ] {
        let outcome = burst.count().await;
        let figure = format!(
            "{} lost, {} sent twice; the last call after {} s; {} requests throttled; up to {} refused writes a minute",
            outcome.lost,
            outcome.duplicates,
            outcome.took.as_secs(),
            outcome.throttled_requests,
            outcome.most_refused_in_a_minute,
        );
        let met = outcome.lost + outcome.duplicates == 0 && outcome.rings_the_alarm();
        report.row(name, "none lost or sent twice; the alarm rings", figure, met);
    }
}
