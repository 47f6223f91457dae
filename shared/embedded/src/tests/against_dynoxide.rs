//! Random requests go to two databases, of which one takes the short way to SQLite and the other uses only dynoxide.

use fastrand::Rng;

use super::*;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn key(random: &mut Rng) -> Value {
    let pk = pick(random, &["a", "b", "c", "é \"quoted\" \\ \u{1}", "S:d"]);
    json!({"pk": {"S": pk}, "sk": {"S": pick(random, &["-", "to#x"])}})
}

fn revision(random: &mut Rng) -> Value {
    json!({"S": pick(random, &["1", "2"])})
}

fn random_item(random: &mut Rng) -> Value {
    let mut item = key(random);
    item["doc"] = json!({"S": format!("{{\"n\":\n{}}}", random.u8(..))});
    let texts = ["duePk", "receiver", "listPk", "listSk", "groupPk", "groupSk", "labelPk", "labelSk"];
    let texts = texts.map(|name| (name, json!({"S": pick(random, &["x", "x", "x", "y\"ü"])})));
    let others = [
        ("rev", revision(random)),
        ("dueAt", json!({"N": pick(random, &["1800000000000", "1800000000000", "0", "-5"])})),
        ("queued", json!({"BOOL": true})),
        ("zip", json!({"B": "AAEC"})),
    ];
    for (name, value) in texts.into_iter().chain(others).filter(|_| random.u8(..6) > 0) {
        item[name] = value;
    }
    // These are over DynamoDB's limits.
    match random.u8(..100) {
        0 => item["listSk"] = json!({"S": "x".repeat(1025)}),
        1 => item["pk"] = json!({"S": ""}),
        2 => item["doc"] = json!({"S": "x".repeat(410_000)}),
        _ => {}
    }
    item
}

fn action(random: &mut Rng, is_put: bool) -> Value {
    let mut action = json!({"TableName": TABLE});
    action[if is_put { "Item" } else { "Key" }] = if is_put { random_item(random) } else { key(random) };
    let conditions = [IS_NEW, "rev = :read OR rev = :own", "rev = :read", "rev <> :own"];
    if let Some(condition) = conditions.get(random.usize(..7)) {
        action["ConditionExpression"] = json!(condition);
        for name in [":own", ":read"].into_iter().filter(|name| condition.contains(name)) {
            action["ExpressionAttributeValues"][name] = revision(random);
        }
    }
    action
}

fn random_write(random: &mut Rng) -> (&'static str, Value) {
    match random.u8(..6) {
        0..3 => ("PutItem", action(random, true)),
        3 => ("DeleteItem", action(random, false)),
        _ => {
            let entry = |_| match random.u8(..4) {
                0 => json!({"Delete": action(random, false)}),
                _ => json!({"Put": action(random, true)}),
            };
            ("TransactWriteItems", json!({"TransactItems": (0..2).map(entry).collect::<Vec<_>>()}))
        }
    }
}

fn random_query(random: &mut Rng) -> Value {
    let (index, sort, kind, bounds) = match random.bool() {
        true => ("due", "dueAt", "N", ["-9", "0", "1800000000000"]),
        false => ("list", "listSk", "S", [" ", "x", "~"]),
    };
    let partition = json!({"S": pick(random, &["x", "x", "x", "y\"ü"])});
    let mut query = json!({
        "TableName": TABLE,
        "IndexName": index,
        "KeyConditionExpression": format!("{index}Pk = :partition AND {sort} BETWEEN :from AND :to"),
        "ExpressionAttributeValues": {
            ":partition": partition, ":from": {kind: pick(random, &bounds[..2])}, ":to": {kind: pick(random, &bounds)},
        },
        "Limit": random.u8(..6),
        "ScanIndexForward": random.bool(),
    });
    if random.bool() {
        query["Select"] = json!("COUNT");
    }
    if random.bool() {
        query["ExclusiveStartKey"] = key(random);
        query["ExclusiveStartKey"][format!("{index}Pk")] = partition;
        query["ExclusiveStartKey"][sort] = json!({kind: pick(random, &bounds)});
    }
    query
}

fn random_read(random: &mut Rng) -> (&'static str, Value) {
    if random.bool() {
        return ("Query", random_query(random));
    }
    if random.bool() {
        return ("GetItem", json!({"TableName": TABLE, "Key": key(random), "ConsistentRead": true}));
    }
    ("BatchGetItem", json!({"RequestItems": {TABLE: {"Keys": [key(random), key(random)]}}}))
}

fn all_rows(database: &Database) -> Vec<Vec<(String, Value)>> {
    let of_index = |name| {
        format!(
            r#"SELECT json_array(gsi_pk, gsi_sk, table_pk, table_sk), item_json FROM "ringback::gsi::{name}" ORDER BY 1"#
        )
    };
    let items = "SELECT json_array(pk, sk, hash_prefix), item_json FROM ringback ORDER BY 1".to_owned();
    let queries = ["due", "list", "group", "label"].map(of_index).into_iter().chain([items]);
    queries.map(|query| database.rows(&query)).collect()
}

fn parsed((status, body): (u16, Vec<u8>)) -> (u16, Value) {
    (status, serde_json::from_slice(&body).unwrap())
}

#[test]
fn the_short_way_gives_the_answers_and_leaves_the_rows_that_dynoxide_does() {
    let mut random = Rng::with_seed(7);
    let short = Database::in_memory().unwrap();
    let reference = Database::in_memory().unwrap();
    let mut applied = 0;
    let mut full_pages = 0;
    for _ in 0..1500 {
        let (operation, request) = random_write(&mut random);
        let body = request.to_string();
        let answer = parsed(short.write_all(&[(operation, body.as_bytes())]).remove(0));
        assert_eq!(answer, ask(&reference, operation, &request), "{operation} {body}");
        assert_eq!(all_rows(&short), all_rows(&reference), "{operation} {body}");
        applied += usize::from(answer.0 == 200);

        let (operation, request) = random_read(&mut random);
        let answer = parsed(short.read((operation, request.to_string().as_bytes())));
        assert_eq!(answer, ask(&reference, operation, &request), "{operation} {request}");
        full_pages += usize::from(answer.1["LastEvaluatedKey"].is_object());
    }
    assert!(full_pages > 50, "only {full_pages} queries had more to read");
    assert!((500..1200).contains(&applied), "{applied} were applied, so too few succeed or fail");
}
