//! Many accounts on one stack. This needs paused time.

use ringback_test_support::json;

use super::stack::Stack;
use super::workloads::job;
use super::{SMALL, Usage};

/// What a tick uses once there are `accounts`, each with an endpoint, a policy, a threshold and a job that waits.
pub async fn tick_with(accounts: usize) -> Usage {
    let stack = Stack::new().await;
    let url = stack.rig.receiver.url("/hook");
    for number in 0..accounts {
        let id = format!("customer-{number}");
        stack.rig.put(&format!("/accounts/{id}"), json!({})).await.is(200);
        let customer = stack.rig.with("ringback-account", &id);
        customer.put("/endpoints/main", json!({"url": url})).await.is(201);
        customer.put("/policy", json!({"outage": {}})).await.is(200);
        customer.put("/thresholds/balance", json!({"balance": 9, "threshold": 1})).await.is(200);
        customer.schedule(job(&url, SMALL, json!({"delaySeconds": 86_400}))).await;
        stack.rig.tap.take_seen();
    }
    stack.tick_at_rest().await
}
