use serde_json::{Value, json};

use super::*;

mod against_dynoxide;

const IS_NEW: &str = "attribute_not_exists(pk) OR rev = :own";

fn item(key: &str, text: &str) -> Value {
    json!({"pk": {"S": key}, "sk": {"S": "-"}, "rev": {"S": text}, "text": {"S": text}})
}

fn creation(key: &str, text: &str) -> Value {
    json!({"TableName": TABLE, "Item": item(key, text), "ConditionExpression": IS_NEW, "ExpressionAttributeValues": {":own": {"S": text}}})
}

fn ask(database: &Database, operation: &str, request: &Value) -> (u16, Value) {
    let (status, body) = database.handle(operation, request.to_string().as_bytes());
    (status, serde_json::from_slice(&body).unwrap())
}

fn text(database: &Database, key: &str) -> Value {
    let request = json!({"TableName": TABLE, "Key": {"pk": {"S": key}, "sk": {"S": "-"}}});
    ask(database, "GetItem", &request).1["Item"]["text"]["S"].clone()
}

fn create_all(database: &Database, items: &[(&str, &str)]) -> Vec<u16> {
    let bodies: Vec<_> = items.iter().map(|(key, text)| creation(key, text).to_string()).collect();
    write_all(database, "PutItem", &bodies)
}

fn write_all(database: &Database, operation: &str, bodies: &[String]) -> Vec<u16> {
    let requests: Vec<_> = bodies.iter().map(|body| (operation, body.as_bytes())).collect();
    database.write_all(&requests).into_iter().map(|(status, _)| status).collect()
}

#[test]
fn transactions_share_a_commit_and_each_stays_all_or_nothing() {
    let database = Database::in_memory().unwrap();
    let transaction = |keys: [String; 3], text: &str| {
        json!({"TransactItems": keys.map(|key| json!({"Put": creation(&key, text)})), "ClientRequestToken": "t"}).to_string()
    };
    let bodies: Vec<_> =
        (0..40).map(|number| transaction(["a", "b", "c"].map(|key| format!("{key}{number}")), "0")).collect();
    assert_eq!((write_all(&database, "TransactWriteItems", &bodies), database.writes()), (vec![200; 40], 1));

    let bodies = [["x", "a0", "y"], ["p", "q", "r"]].map(|keys| transaction(keys.map(str::to_owned), "1"));
    assert_eq!(write_all(&database, "TransactWriteItems", &bodies), [400, 200]);
    assert_eq!(["x", "y", "p"].map(|key| text(&database, key)), [Value::Null, Value::Null, json!("1")]);
}

#[test]
fn puts_that_wait_together_share_a_commit() {
    let database = Database::in_memory().unwrap();
    assert_eq!(create_all(&database, &[("a", "1"), ("b", "2")]), [200, 200]);
    assert_eq!((text(&database, "a"), text(&database, "b"), database.writes()), (json!("1"), json!("2"), 1));
}

#[test]
fn a_put_that_fails_takes_no_other_with_it() {
    let database = Database::in_memory().unwrap();
    create_all(&database, &[("taken", "first")]);
    assert_eq!(create_all(&database, &[("a", "1"), ("taken", "second"), ("b", "2")]), [200, 400, 200]);
    assert_eq!(["a", "taken", "b"].map(|key| text(&database, key)), ["1", "first", "2"]);
}

#[test]
fn of_two_puts_that_race_for_one_item_one_wins() {
    let database = Database::in_memory().unwrap();
    assert_eq!(create_all(&database, &[("a", "winner"), ("a", "loser")]), [200, 400]);
    assert_eq!(text(&database, "a"), "winner");
}

#[test]
fn a_transaction_repeated_under_its_token_succeeds() {
    let database = Database::in_memory().unwrap();
    let transact = |token: &str| {
        let request = json!({"TransactItems": [{"Put": creation("a", token)}], "ClientRequestToken": token});
        ask(&database, "TransactWriteItems", &request).0
    };
    assert_eq!(["one", "one", "other", "other"].map(transact), [200, 200, 400, 400]);
}

#[tokio::test]
async fn a_sweep_deletes_what_has_expired_on_every_page_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let embedded = Embedded::open(&folder.path().join("db")).unwrap();
    for number in 0..330 {
        let mut put = creation(&number.to_string(), "kept");
        if let Some(ttl) = [Some("1700000000"), Some("99999999999"), None][number % 3] {
            put["Item"]["ttl"] = json!({"N": ttl});
        }
        assert_eq!(ask(&embedded.database, "PutItem", &put).0, 200);
    }
    embedded.database.checkpoint().unwrap();
    assert_eq!(embedded.sweep(Instant::from_millis(1_800_000_000_000)).await.unwrap(), 110);
    for number in 0..330 {
        assert_eq!(text(&embedded.database, &number.to_string()).is_null(), number % 3 == 0);
    }
}
