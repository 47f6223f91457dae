//! The filters of the list of jobs, which the bulk changes share.

use ringback_test_support::*;

fn query_of(filter: &Value) -> String {
    let pair = |(name, value): (&String, &Value)| {
        (name.clone(), value.as_str().map_or(value.to_string(), Into::into))
    };
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(filter.as_object().unwrap().iter().map(pair))
        .finish()
}

/// The names of the jobs that match, in alphabetical order.
async fn names(rig: &Rig, filter: &Value) -> Vec<String> {
    let jobs = rig.all(&format!("/scheduled-jobs?limit=2&{}", query_of(filter))).await;
    let mut names: Vec<_> = jobs.iter().map(|job| text(&job["name"]).to_owned()).collect();
    names.sort();
    names
}

/// Each job's name is a letter. Those from `a` to `e` are pending, `x` is done, and `y` and `z` are dead letters.
async fn rig_with_jobs() -> Rig {
    let rig = Rig::new();
    rig.put("/queues/mail", json!({})).await.is(200);
    let dead = rig.receiver.script("/dead", [500]);
    rig.add(json!({"name": "x", "queue": "mail", "correlationId": "order-7"})).await;
    rig.add(json!({"name": "y", "callbackUrl": dead, "maxRetries": 1, "delaySeconds": HOUR})).await;
    let dismissed =
        rig.post("/scheduled-jobs", json!({"name": "z", "callbackUrl": dead, "maxRetries": 1})).await;
    rig.add(json!({"name": "a", "delaySeconds": DAY, "queue": "mail"})).await;
    rig.add(json!({"name": "b", "delaySeconds": 2 * DAY, "callbackUrl": "https://other.test:8443/"})).await;
    rig.deliver().await;
    rig.post("/scheduled-jobs/dismiss", json!({"ids": [dismissed.is(201)["id"]]})).await.is(200);
    rig.advance(HOUR).await;
    let own_label = json!({"name": "c", "delaySeconds": DAY, "correlationId": "order-7"});
    rig.put("/timers/renewal", rig.job(own_label)).await.is(200);
    rig.add(json!({"name": "d", "delaySeconds": 3 * DAY, "correlationId": "renewal"})).await;
    rig.add(json!({"name": "e", "delaySeconds": DAY, "callbackUrl": "https://other.test/"})).await;
    rig
}

#[tokio::test(start_paused = true)]
async fn a_list_shows_what_matches_and_a_bulk_cancel_takes_exactly_the_pending_ones_of_those() {
    let one = "2027-01-04T01:00:00Z";
    for (filter, expected) in [
        (json!({"status": "Pending"}), "abcde"),
        (json!({"status": "DeadLetter"}), "yz"),
        (json!({"resolved": true}), "z"),
        (json!({"resolved": false}), "y"),
        (json!({"resolved": false, "status": "Pending"}), ""),
        (json!({"host": "Other.test"}), "be"),
        (json!({"host": "other.test:443"}), "e"),
        (json!({"host": "ther.test"}), ""),
        (json!({"queue": "mail"}), "ax"),
        (json!({"queue": "unknown"}), ""),
        (json!({"timerKey": "renewal"}), "c"),
        (json!({"correlationId": "renewal"}), "d"),
        (json!({"correlationId": "order-7"}), "cx"),
        (json!({"correlationId": "order-7", "queue": "mail"}), "x"),
        (json!({"seriesId": "01ARZ3NDEKTSV4RRFFQ69G5FAV"}), ""),
        (json!({"from": "2027-01-05T01:00Z", "to": "2027-01-06T00:00Z"}), "ce"),
        (json!({"createdFrom": one}), "cde"),
        (json!({"createdTo": one}), "abxyz"),
        (json!({"completedFrom": one}), "y"),
        (json!({"completedTo": one}), "xz"),
        (json!({"search": "DER-7"}), "cx"),
        (json!({"search": ":8443", "createdTo": one}), "b"),
    ] {
        let rig = rig_with_jobs().await;
        assert_eq!(names(&rig, &filter).await.concat(), expected, "{filter}");
        let pending: String = expected.chars().filter(|name| *name <= 'e').collect();
        for is_dry_run in [true, false] {
            let answers = rig
                .in_bulk("/scheduled-jobs/cancel", merged(filter.clone(), json!({"dryRun": is_dry_run})))
                .await;
            assert_eq!(sum(&answers, "/cancelled"), pending.len() as u64, "{filter}");
            let cancelled = names(&rig, &json!({"status": "Cancelled"})).await.concat();
            assert_eq!(cancelled, if is_dry_run { "" } else { &pending }, "{filter}");
        }
        for (route, counted) in [("dismiss", "/dismissed"), ("replay", "/replayed")] {
            rig.jump(1);
            let answers = rig
                .in_bulk(&format!("/scheduled-jobs/{route}"), merged(filter.clone(), json!({"dryRun": true})))
                .await;
            assert_eq!(sum(&answers, counted), u64::from(expected.contains('y')), "{route} {filter}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn search_text_is_only_ever_text() {
    let rig = Rig::new();
    let odd = [
        "100% sure",
        "issue #7",
        r#"say "hi""#,
        "it's",
        r"a\b",
        "a_b*c?",
        "x' OR 1=1 --",
        ":from AND #ttl",
        "a+b&c=d",
    ];
    for name in odd.into_iter().chain(["Größe ändern", "Счёт 42", "請求書", "Reçu 🎉", "plain", "axb"])
    {
        rig.add(json!({"name": name, "delaySeconds": DAY})).await;
    }
    for (name, url) in
        [("encoded", "https://xn--bcher-kva.test/stra%C3%9Fe"), ("written", "https://müller.test/café")]
    {
        rig.add(json!({"name": name, "callbackUrl": url, "delaySeconds": DAY})).await;
    }
    for name in odd {
        assert_eq!(names(&rig, &json!({"search": name.to_uppercase()})).await, [name]);
    }
    for (search, expected) in [
        ("%", &["100% sure", "encoded", "written"][..]),
        ("0%", &["100% sure"]),
        ("#", &[":from AND #ttl", "issue #7"]),
        ("\"", &[r#"say "hi""#]),
        ("a_b", &["a_b*c?"]),
        ("*", &["a_b*c?"]),
        ("p%n", &[]),
        (".*", &[]),
        ("\u{0}", &[]),
        ("größe", &["Größe ändern"]),
        ("GRÖSSE Ä", &["Größe ändern"]),
        (" Gro\u{308}ße\n", &["Größe ändern"]),
        ("СЧЁТ", &["Счёт 42"]),
        ("求", &["請求書"]),
        ("ÇU 🎉", &["Reçu 🎉"]),
        ("Bücher.test/STRASSE", &["encoded"]),
        ("caf%c3%a9", &["written"]),
        ("MÜLLER", &["written"]),
    ] {
        let filter = json!({"search": search});
        assert_eq!(names(&rig, &filter).await, expected, "{search}");
        let dry_run = rig.in_bulk("/scheduled-jobs/cancel", merged(filter, json!({"dryRun": true}))).await;
        assert_eq!(sum(&dry_run, "/cancelled"), expected.len() as u64, "{search}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_search_reads_a_bounded_number_in_each_request_and_its_cursors_lead_to_the_match() {
    let rig = Rig::new();
    let job = |number| rig.job(json!({"name": format!("job {number}."), "delaySeconds": DAY + number}));
    rig.schedule_all((0..1300).map(job)).await;
    rig.tap.take_seen();
    let first = rig.read("/scheduled-jobs?search=job+1234.").await;
    let read = |(_, answer): &(String, Value)| answer["Responses"]["ringback"].as_array().map_or(0, Vec::len);
    assert_eq!((rig.tap.take_seen().iter().map(read).sum::<usize>(), &first["items"]), (1000, &json!([])));
    let second =
        rig.read(&format!("/scheduled-jobs?search=job+1234.&cursor={}", text(&first["nextCursor"]))).await;
    assert_eq!((&second["items"][0]["name"], &second["nextCursor"]), (&json!("job 1234."), &Value::Null));
}

#[tokio::test(start_paused = true)]
async fn a_filter_is_read_as_people_type_it_or_refused_with_the_cause() {
    let rig = rig_with_jobs().await;
    assert_eq!(names(&rig, &json!({"resolved": "True", "search": ""})).await, ["z"]);
    for (query, field, cause) in [
        ("resolved=yes", "resolved", "true or false"),
        ("search=%20", "search", "blank"),
        (&format!("search={}", "x".repeat(2049)), "search", "longer than 2048"),
        ("host=https://a.test/", "host", "no scheme"),
        (
            "createdFrom=2027-02-01T00:00Z&createdTo=2027-01-01T00:00Z",
            "createdFrom",
            "later than `createdTo`",
        ),
        ("completedTo=2027-01-01", "completedTo", "no time"),
    ] {
        rig.get(&format!("/scheduled-jobs?{query}")).await.refuses(field, cause);
    }
}
