//! The dead letters that 0.1.0 replayed become resolved by themselves.

use std::time::Duration;

use ringback_engine::counters::Counters;
use ringback_engine::tick::Tick;
use ulid::Ulid;

use super::*;

const CREATED_AT_MS: u64 = 1_799_020_800_000;

/// A table with all that 0.1.0 stored, and the dead letter that it replayed and the one that it did not.
struct OldTable {
    rig: Rig,
    replayed: Value,
    unresolved: Value,
}

fn is_dead_letter(item: &Value) -> bool {
    item["listPk"]["S"].as_str().is_some_and(|partition| partition.contains("#dead#"))
}

impl OldTable {
    fn new() -> Self {
        let release = Path::new(HERE).join("0.1.0");
        let rig = Rig::new();
        rig.jump(instant(&recorded(&release)["now"]).since(rig.now()).as_secs());
        // Nothing but the migration is to change the table, so whatever waits for a call is left out.
        items(&release).iter().filter(|item| item.get("duePk").is_none()).for_each(|item| rig.tap.put(item));
        let lines = fs::read_to_string(release.join("repeats.jsonl")).unwrap();
        let mut repeats =
            lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["item"].take());
        let replayed =
            repeats.find(|item| is_dead_letter(item) && item.to_string().contains("replayed_as")).unwrap();
        let unresolved = items(&release).into_iter().find(is_dead_letter).unwrap();
        Self { rig, replayed, unresolved }
    }

    /// Stores a copy of `item` as the job of `account` with this number.
    fn write(&self, item: &Value, account: &str, number: u128) {
        let parts: Vec<_> = text(&item["pk"]["S"]).split('#').collect();
        let id = Ulid::from_parts(CREATED_AT_MS, number);
        let copy = item.to_string().replace(parts[2], &id.to_string()).replace(parts[0], account);
        let mut copy: Value = serde_json::from_str(&copy).unwrap();
        copy["rev"] = json!({"S": format!("written at {}", self.rig.now())});
        // It ended when the unresolved one did, so that all are still retained.
        let mut job: Value = serde_json::from_str(text(&copy["doc"]["S"])).unwrap();
        job["delivery"]["state"] = serde_json::from_str::<Value>(text(&self.unresolved["doc"]["S"])).unwrap()
            ["delivery"]["state"]
            .take();
        copy["doc"]["S"] = job.to_string().into();
        self.rig.tap.put(&copy);
    }

    /// Leaves the watermarks as a tick of 0.1.0 does.
    fn tick_as_the_old_release(&self) {
        let marks = items(&Path::new(HERE).join("0.1.0")).into_iter().find(|item| kind_of(item) == "marks -");
        self.rig.tap.put(&marks.unwrap());
    }

    async fn counted(&self, account: &str) -> Value {
        self.rig.with("ringback-account", account).read("/stats").await["now"]["deadLetters"].take()
    }

    /// How many dead letters the lists show as unresolved, as resolved, and in all.
    async fn listed(&self, account: &str) -> [usize; 3] {
        let api = self.rig.with("ringback-account", account);
        let mut counts = [0; 3];
        for (count, filter) in counts.iter_mut().zip(["resolved=false", "resolved=true", "status=DeadLetter"])
        {
            *count = api.all(&format!("/scheduled-jobs?limit=100&{filter}")).await.len();
        }
        counts
    }
}

#[tokio::test(start_paused = true)]
async fn it_goes_on_after_it_is_cut_off_halfway_and_the_lists_are_true_throughout() {
    let table = OldTable::new();
    let rig = &table.rig;
    for number in 0..250 {
        table.write(if number % 5 == 0 { &table.unresolved } else { &table.replayed }, ACCOUNT, number);
    }
    (0..3).for_each(|number| table.write(&table.replayed, "default", number));
    let stored_payloads = || {
        column(
            &rig.tap.items().into_iter().filter(|item| kind_of(item) == "job -").collect::<Vec<_>>(),
            "text",
        )
    };
    let payloads = stored_payloads();
    let before = rig.with("ringback-account", ACCOUNT).all("/scheduled-jobs?limit=100").await;
    assert_eq!((table.counted(ACCOUNT).await, table.listed(ACCOUNT).await), (json!(251), [51, 200, 251]));

    // The tick dies at its 160th write of a job, which is in the middle of the account's second page.
    let holds: Vec<_> = (0..160).map(|_| rig.tap.hold_next_with("PutItem", "#job#")).collect();
    holds[..159].iter().for_each(|hold| hold.resume.notify_one());
    let counters = Counters::default();
    let tick = Tick { engine: &rig.worker.engine, stop_at: None, counters: &counters };
    tokio::select! {
        outcome = tick.run() => panic!("the tick ended with {outcome:?}"),
        () = holds[159].reached.notified() => {}
    }
    let halfway = table.counted(ACCOUNT).await.as_u64().unwrap();
    assert!((52..251).contains(&halfway), "{halfway}");
    assert_eq!(table.listed(ACCOUNT).await, [51, 200, 251]);

    rig.tick().await;
    assert_eq!((table.counted(ACCOUNT).await, table.listed(ACCOUNT).await), (json!(51), [51, 200, 251]));
    assert_eq!((table.counted("default").await, table.listed("default").await), (json!(0), [0, 3, 3]));
    assert_eq!(rig.with("ringback-account", ACCOUNT).all("/scheduled-jobs?limit=100").await, before);
    assert_eq!(stored_payloads(), payloads);
    assert!(rig.tap.items().iter().all(|item| kind_of(item) != "job -" || item["v"]["N"] == "1"));
    rig.jump(31 * DAY);
    assert_eq!(table.counted(ACCOUNT).await, 0);
}

#[tokio::test(start_paused = true)]
async fn what_the_old_release_replays_meanwhile_afterwards_or_after_a_rollback_is_resolved_too() {
    let table = OldTable::new();
    let rig = &table.rig;
    (0..4).for_each(|number| table.write(&table.unresolved, ACCOUNT, number));
    let replay = async |number| {
        tokio::time::sleep(Duration::from_secs(1)).await;
        table.write(&table.replayed, ACCOUNT, number);
    };
    // 0.1.0 replays a job after the migration has read that, and before it writes.
    let hold = rig.tap.hold_next_with("PutItem", "#job#");
    hold.race(rig.tick(), replay(0)).await;
    assert_eq!(table.counted(ACCOUNT).await, 5);
    rig.advance(2 * MINUTE).await;
    assert_eq!(table.counted(ACCOUNT).await, 4);

    replay(1).await;
    assert_eq!(table.listed(ACCOUNT).await, [3, 2, 5]);
    rig.advance(13 * MINUTE).await;
    assert_eq!(table.counted(ACCOUNT).await, 3);

    // After its last pass, the migration reads no more jobs.
    rig.advance(DAY).await;
    rig.tap.take_seen();
    rig.advance(7 * DAY).await;
    assert!(rig.tap.take_seen().iter().all(|(_, answer)| !answer.to_string().contains("#dead#")));

    table.tick_as_the_old_release();
    replay(2).await;
    rig.tick().await;
    assert_eq!((table.counted(ACCOUNT).await, table.listed(ACCOUNT).await), (json!(2), [2, 3, 5]));
}
