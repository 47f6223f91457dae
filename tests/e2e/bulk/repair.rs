//! An outage and its repair, as an operator goes through them.

use std::collections::BTreeSet;

use super::*;

/// The jobs are spread over these paths, so that each path can be mended by itself.
const PATHS: [&str; 4] = ["/healthy", "/obsolete", "/mended", "/stubborn"];

struct Drill {
    rig: Rig,
    /// The idempotency key of each call that was accepted. A replay keeps its original's.
    accepted: Vec<String>,
    failed: usize,
}

impl Drill {
    /// Delivers what is due to a receiver that is broken on `broken`, and notes what that saw.
    async fn deliver(&mut self, broken: &[&str]) {
        let Self { rig, accepted, failed } = self;
        for path in PATHS {
            rig.receiver.script(path, [if broken.contains(&path) { 503 } else { 200 }]);
        }
        let seen = rig.receiver.count();
        rig.advance(20 * MINUTE).await;
        for call in &rig.receiver.calls()[seen..] {
            match broken.contains(&call.target.as_str()) {
                true => *failed += 1,
                false => accepted.push(call.header("ringback-idempotency-key").to_owned()),
            }
        }
        rig.jump(1);
    }

    /// Holds the counts against the lists, the receiver, and how many should be waiting and be unresolved.
    async fn check(&self, waiting: usize, unresolved: usize) {
        let rig = &self.rig;
        let jobs = rig.all("/scheduled-jobs?limit=100").await;
        let count = |status: &str| jobs.iter().filter(|job| job["status"] == status).count();
        let open = rig.all("/scheduled-jobs?status=DeadLetter&resolved=false&limit=100").await;
        let resolved = jobs.iter().filter(|job| job["resolved"] == true).count();
        assert_eq!(
            [count("Pending"), open.len(), count("DeadLetter") - resolved],
            [waiting, unresolved, unresolved]
        );

        let stats = rig.read("/stats").await;
        assert_eq!(
            stats["now"],
            json!({"waiting": waiting, "due": waiting, "deadLetters": unresolved, "capped": false})
        );
        let counted = ["/jobs/done", "/jobs/deadLetter", "/attempts/accepted", "/attempts/failed"]
            .map(|pointer| sum(stats["steps"].as_array().unwrap(), pointer) as usize);
        assert_eq!(counted, [count("Done"), count("DeadLetter"), self.accepted.len(), self.failed]);
        assert_eq!(sum(&jobs, "/attemptCount") as usize, rig.receiver.count());
        assert_eq!(
            BTreeSet::from_iter(&self.accepted).len(),
            self.accepted.len(),
            "a job was delivered twice"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn the_counts_are_true_at_each_step_and_no_job_is_delivered_twice() {
    let mut drill = Drill { rig: Rig::new(), accepted: Vec::new(), failed: 0 };
    let paths = PATHS.into_iter().zip([100, 150, 500, 250]).flat_map(|(path, count)| vec![path; count]);
    let job = |path| json!({"callbackUrl": drill.rig.receiver.url(path), "maxRetries": 1});
    drill.rig.schedule_all(paths.map(job)).await;
    drill.check(1000, 0).await;

    drill.deliver(&PATHS[1..]).await;
    drill.check(0, 900).await;

    let dismissed = rehearse_and_run(&drill.rig, DISMISS, json!({"search": "/Obsolete"})).await;
    assert_eq!(sum(&dismissed, "/dismissed"), 150);
    drill.check(0, 750).await;

    let replay = || drill.rig.in_bulk(REPLAY, json!({}));
    let replayed = <[_; 2]>::from(tokio::join!(replay(), replay())).concat();
    assert_eq!(sum(&replayed, "/replayed"), 750);
    assert_eq!(BTreeSet::from_iter(reasons(&replayed)), ["resolved"].into(), "the two did not race");
    drill.check(750, 0).await;

    drill.deliver(&["/stubborn"]).await;
    drill.check(0, 250).await;

    assert_eq!(sum(&rehearse_and_run(&drill.rig, REPLAY, json!({})).await, "/replayed"), 250);
    drill.deliver(&[]).await;
    drill.check(0, 0).await;
    assert_eq!(drill.accepted.len(), 850);
    assert_has(&drill.rig.act(REPLAY).await.is(200), json!({"replayed": 0, "skipped": 0}));
}
