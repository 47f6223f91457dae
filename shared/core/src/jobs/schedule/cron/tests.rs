use jiff::civil::date;

use super::*;

fn plain(text: &str) -> String {
    Expression::parse(&expression::normalise(text)).unwrap().to_plain_lists()
}

fn refusal(text: &str) -> String {
    ZonedCron::parse(text).and_then(|parsed| parsed.cron.check_as_new()).unwrap_err()
}

#[test]
fn a_range_wraps_in_every_field_and_its_step_goes_on_across_the_wrap() {
    for (text, meaning) in [
        ("58-1 * * * *", "0,1,58,59 * * * *"),
        ("50-10/7 * * * *", "4,50,57 * * * *"),
        ("0 22-2 * * *", "0 0,1,2,22,23 * * *"),
        ("0 21-4/3 * * *", "0 0,3,21 * * *"),
        ("0 0 30-2 * *", "0 0 1,2,30,31 * *"),
        ("0 0 28-4/3 * *", "0 0 3,28,31 * *"),
        ("0 0 1 nov-feb *", "0 0 1 1,2,11,12 *"),
        ("0 0 1 11-3/2 *", "0 0 1 1,3,11 *"),
        ("0 9 * * FRI-MON", "0 9 * * 0,1,5,6"),
        ("0 9 * * 6-0", "0 9 * * 0,6"),
        ("0 9 * * 7-2", "0 9 * * 0,1,2"),
        ("0 9 * * FRI-TUE/2", "0 9 * * 0,2,5"),
        ("0 9 * * SAT-MON#1", "0 9 * * 0#1,1#1,6#1"),
        ("0 9 * April,Sept Monday-thurs", "0 9 * 4,9 1,2,3,4"),
    ] {
        assert_eq!(plain(text), meaning, "{text}");
        assert_eq!(Cron::parse(text).unwrap().format(), Format::SECOND, "{text}");
    }
}

#[test]
fn eventbridge_numbers_the_weekdays_from_one_for_sunday() {
    for (text, meaning) in [
        ("cron(0 12 ? * 2 *)", "0 12 * * 1"),
        (" CRON ( 0 12 ? * 1,7 * ) ", "0 12 * * 0,6"),
        ("cron(0/20 8 ? * MON-FRI *)", "0,20,40 8 * * 1,2,3,4,5"),
        ("cron(0 8 ? * 6-2 *)", "0 8 * * 0,1,5,6"),
        ("cron(0 8 ? * FRI-SUN *)", "0 8 * * 0,5,6"),
        ("cron(0 8 ? * 2/2 *)", "0 8 * * 1,3,5"),
        ("cron(15 10 ? * 6L *)", "15 10 * * 5#L"),
        ("cron(15 10 ? * 3#2 *)", "15 10 * * 2#2"),
        ("cron(15 10 ? * L *)", "15 10 * * 6"),
        ("cron(0 0 L,3W * ? *)", "0 0 3W,L * *"),
    ] {
        assert_eq!(plain(text), meaning, "{text}");
    }
}

#[test]
fn a_zone_is_read_from_a_prefix() {
    for text in [
        "CRON_TZ=Asia/Tokyo 0 6 * * *",
        " TZ=asia/tokyo\t0 6 * * *",
        "cron_tz = \"Asia/Tokyo\"\r\n0\u{a0}6 * * *\r\n",
    ] {
        let ZonedCron { cron, zone } = ZonedCron::parse(text).unwrap();
        assert_eq!(format!("{cron} in {}", zone.unwrap()), "0 6 * * * in Asia/Tokyo");
    }
}

#[test]
fn a_refusal_names_the_field_the_value_and_what_to_write() {
    let cases: &[(&str, &[&str])] = &[
        ("*/90 * * * *", &["`*/90`", "minute", "`recurrenceSeconds: 5400`"]),
        ("0 5,0-23/36 * * *", &["`0-23/36`", "hour", "`recurrenceSeconds: 129600`"]),
        ("0 0 */45 * *", &["day field", "`recurrenceSeconds: 3888000`"]),
        ("0 0 1 */18 *", &["month field", "at most 12"]),
        ("0 0 * * */14", &["weekday", "`recurrenceSeconds: 1209600`"]),
        ("cron(0/90 * * * ? *)", &["`recurrenceSeconds: 5400`"]),
        ("0 25 * * *", &["`25`", "hour", "0 to 23"]),
        ("60 * * * *", &["`60`", "minute", "0 to 59"]),
        ("0 0 0 * *", &["`0`", "day field", "1 to 31"]),
        ("0 0 1 1-13 *", &["`1-13`", "month", "1 to 12"]),
        ("0 0 * * 8", &["`8`", "weekday", "0 to 7"]),
        ("99999999999 * * * *", &["out of range"]),
        ("*/0 * * * *", &["`*/0`", "1 or more"]),
        ("0 0 * * 5#6", &["`5#6`", "1 to 5"]),
        ("0 0 * * L", &["`L`", "`FRI#L`"]),
        ("0 0 * MON *", &["`MON`", "month", "JAN to DEC"]),
        ("H 0 * * *", &["`H`", "minute", "`*/15`"]),
        ("0 9,,10 * * *", &["`9,,10`", "extra comma"]),
        ("0 9–17 * * *", &["`9–17`", "not ASCII"]),
        ("cron(0 12 ? * 2 2027)", &["`2027`", "year", "`endAtUtc`"]),
        ("cron(0 12 ? * 0 *)", &["`0`", "1 is Sunday"]),
        ("cron(0 12 1 * 2 *)", &["write `?`"]),
        ("cron(0 12 * * ?)", &["5 fields", "six"]),
        ("rate(5 minutes)", &["`recurrenceSeconds: 300`"]),
        ("Rate(1 day)", &["`recurrenceSeconds: 86400`"]),
        ("@every 5m", &["`recurrenceSeconds: 300`"]),
        ("@every 1h30m", &["`recurrenceSeconds: 5400`"]),
        ("@every 30s", &["less than a minute"]),
        ("@every now and then", &["`recurrenceSeconds`"]),
        ("at(2027-01-01T09:00:00)", &["`fireAtUtc`"]),
        ("@reboot", &["not a time"]),
        ("@dayly", &["`@dayly`", "@daily"]),
        ("0 0 12 * * ?", &["6 fields", "Seconds", "years", "`0 12 * * *`"]),
        ("0 15 10 ? * 6L 2027", &["7 fields", "`15 10 * * 6L`", "Quartz"]),
        ("0 12 * * * 2027", &["`0 12 * * *`"]),
        ("0 12 ? * 2 *", &["`cron(0 12 ? * 2 *)`"]),
        ("0 9 * * MON, WED", &["`0 9 * * MON,WED`"]),
        ("0 6 * * * /usr/bin/backup --all", &["its command", "`0 6 * * *`"]),
        ("0 6 * *", &["4 fields", "needs five"]),
        ("", &["0 fields"]),
        ("TZ=Tokyo 0 6 * * *", &["`Tokyo`", "IANA"]),
    ];
    for (text, parts) in cases {
        let message = refusal(text);
        assert!(parts.iter().all(|part| message.contains(part)), "{text}: {message}");
    }
}

#[test]
fn a_step_as_large_as_its_field_stays() {
    assert_eq!(Cron::parse("*/60 */24 */31 */12 */7").unwrap().check_as_new(), Ok(()));
}

#[test]
fn the_description_says_what_matches() {
    for (text, words) in [
        ("* * * * *", "Every minute, every day"),
        ("*/45 * * * *", "At minutes 0 and 45 of every hour, every day"),
        ("@hourly", "At minute 0 of every hour, every day"),
        ("*/15 9-17 * * MON-FRI", "Every 15 minutes during hours 9 to 17, on Monday to Friday"),
        ("0 22-2 * * *", "At 00:00, 01:00, 02:00, 22:00 and 23:00, every day"),
        ("0 0 1-7 * */7", "At 00:00, either on days 1 to 7 of the month or on Sunday"),
        ("0 0 1-7 * +SUN", "At 00:00, on days 1 to 7 of the month, but only on Sunday"),
        ("0 0 1-31 * SUN", "At 00:00, every day"),
        ("30 6 1,L */6 *", "At 06:30, on day 1 and the last day of the month, in January and July"),
        ("cron(0 12 ? * 2#1,6L *)", "At 12:00, on the first Monday and the last Friday of the month"),
    ] {
        assert_eq!(Cron::parse(text).unwrap().describe(), words);
    }
}

/// The description and the messages come from our own reading, so that must agree with croner's wherever both read
/// an expression. It must also accept all that croner does, as earlier releases did.
#[test]
fn every_entry_that_croner_reads_is_read_the_same() {
    let values = ["0", "1", "5", "7", "012", "sun", "MON", "SAT", "JAN", "JUL"];
    let ranges = values.iter().flat_map(|from| values.iter().map(move |to| format!("{from}-{to}")));
    let bases =
        ranges.chain(values.into_iter().chain(["*", "?", "", "L", "*,1", "1,*", "+1"]).map(str::to_owned));
    let endings = ["", "/2", "/7", "#2", "#L", "L", "W", "/2#1"];
    let entries: Vec<_> = bases.flat_map(|base| endings.map(|ending| format!("{base}{ending}"))).collect();
    let next_times = |pattern: &croner::Cron| -> Vec<_> {
        pattern.iter_after(date(2027, 1, 1).at(0, 0, 0, 0)).take(24).collect()
    };
    let mut compared = 0;
    for position in 0..5 {
        for entry in &entries {
            let mut fields = ["0", "0", "9", "*", "*"];
            fields[position] = entry;
            let text = fields.join(" ");
            let Some(theirs) = croner_pattern(&text) else { continue };
            let ours = croner_pattern(&plain(&text)).unwrap();
            assert_eq!(next_times(&ours), next_times(&theirs), "{text}");
            compared += 1;
        }
    }
    assert!(compared > 400, "{compared}");
}
