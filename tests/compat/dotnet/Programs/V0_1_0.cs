// Calls every method of the C# SDK of 0.1.0. It runs against `ringback dev`, with a receiver at APP whose /down answers 503.
using System.Runtime.CompilerServices;
using Ringback;

internal static class V0_1_0
{
    private const string Secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    private static readonly string App = Environment.GetEnvironmentVariable("APP")!;

    public static async Task Run()
    {
        var options = new RingbackOptions { MaxAttempts = 2, Timeout = TimeSpan.FromMinutes(1) };
        var client = RingbackClient.FromEnvironment(options).WithAccount("default");
        var now = await client.DevClock.Set((await client.DevClock.Now()).AddHours(1));
        Signatures();
        await Jobs(client, now);
        await SeriesAndTimers(client, now);
        await Events(client, now);
        await Settings(client, now);
        await Errors(client);
        Console.WriteLine("done");
    }

    private static void Require(bool holds, [CallerArgumentExpression(nameof(holds))] string condition = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"This does not hold: {condition}");
        }
    }

    private static async Task<T> Throws<T>(Func<Task> action) where T : RingbackException
    {
        try
        {
            await action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"{typeof(T)} was not thrown.");
    }

    private static async Task WaitFor(RingbackClient client, string id, ScheduledJobStatus status)
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromMinutes(1));
        while ((await client.ScheduledJob.Get(id, patience.Token)).Status != status)
        {
            await Task.Delay(20, patience.Token);
        }
    }

    private static async Task Jobs(RingbackClient client, DateTimeOffset now)
    {
        var jobs = client.ScheduledJob;
        var reminder = new CreateScheduledJobRequest
        {
            CallbackUrl = $"{App}/hook",
            Name = "Reminder",
            DelaySeconds = 3600,
            Method = "PUT",
            Headers = new Dictionary<string, string> { ["Authorization"] = "Bearer own" },
            Payload = new RawJson("""{"z": 1.10}"""),
            MaxRetries = 3,
            TimeoutSeconds = 10,
            IdempotencyKey = "i",
            CorrelationId = "c",
            ExpiresAfterSeconds = 86400,
            ReportResult = false,
        };
        var once = client.WithIdempotencyKey("once").ScheduledJob;
        var job = await once.Create(reminder);
        Require((await once.Create(reminder)).Id == job.Id);
        Require(job.Payload!.Text == """{"z": 1.10}""" && job.Headers["Authorization"] == "[redacted]");

        var changes = new UpdateScheduledJobRequest { CallbackUrl = $"{App}/down", Body = "a=1", MaxRetries = 1 };
        Require((await jobs.Update(job.Id, changes)).Body == "a=1");
        await jobs.Run(job.Id);
        await WaitFor(client, job.Id, ScheduledJobStatus.DeadLetter);
        Require(await jobs.GetAttempts(job.Id) is [{ StatusCode: 503, Error.Code: FailureCode.HttpStatus }]);
        var dead = jobs.Get(ScheduledJobStatus.DeadLetter, now.AddHours(-1), now.AddHours(1), correlationId: "c", descending: true);
        await foreach (var listed in dead)
        {
            Require(listed.Id == job.Id);
        }
        // A bulk replay takes only what was planned before the millisecond in which it starts.
        await client.DevClock.Advance(TimeSpan.FromSeconds(1));
        Require(await jobs.ReplayDeadLetters(now.AddHours(-1), now.AddHours(1), "127.0.0.1", new Progress<int>()) == 1);
        Require((await jobs.Replay(job.Id)).ReplayOf == job.Id);

        var batch = await jobs.CreateBatch([new() { CallbackUrl = App, FireAtUtc = now.AddHours(1) }, new() { CallbackUrl = App }]);
        Require((await jobs.Cancel(batch[0].Id)).Status == ScheduledJobStatus.Cancelled);
        await WaitFor(client, batch[1].Id, ScheduledJobStatus.Done);
    }

    private static async Task SeriesAndTimers(RingbackClient client, DateTimeOffset now)
    {
        var weekly = new PreviewRequest { ScheduleTimes = ["10:00"], ScheduleDaysOfWeek = [DayOfWeek.Monday], Count = 3 };
        Require(await client.Series.Preview(weekly) is [{ Local.DayOfWeek: DayOfWeek.Monday }, _, _]);

        var daily = new CreateScheduledJobRequest { CallbackUrl = App, Cron = "0 9 * * *", TimeZone = "UTC", FireAtUtc = now.AddDays(1) };
        var job = await client.Timer.Put("cron:daily", daily);
        Require((await client.Timer.Get("cron:daily")).Id == job.Id);
        await Throws<RingbackConflictException>(() => client.Timer.PutIfAbsent("cron:daily", daily));
        Require((await client.Timer.GetUnfinished("cron:")).Count == 1);

        var id = job.SeriesId!;
        await client.Series.Pause(id);
        Require((await client.Series.Get(SeriesStatus.Paused)).Count == 1);
        Require((await client.Series.Resume(id)).Status == SeriesStatus.Active);
        await client.Series.End(id);
        Require((await client.Series.Get(id)).Status == SeriesStatus.Ended);
        await client.Timer.Delete("cron:daily");
    }

    private static async Task Events(RingbackClient client, DateTimeOffset now)
    {
        var envelope = await client.Event.Publish(new() { Event = "order.paid", Data = new { id = 1 }, OccurredAt = now });
        Require(envelope.Data.Deserialize<Dictionary<string, int>>()!["id"] == 1);

        var endpoints = client.Endpoint;
        var wanted = new CreateEndpointRequest { Url = App, Events = ["order.*"], Description = "Main", Secret = Secret };
        Require((await endpoints.Put("main", wanted)).Secret == Secret);
        Require(await endpoints.Recover("main", now.AddHours(-1), now.AddHours(1)) == 1);
        await client.Event.Replay(envelope.EventId, "main");
        Require((await client.Event.Get(envelope.EventId)).Deliveries is [{ EndpointId: "main" }]);
        Require((await client.Event.Get(name: "order.paid", endpointId: "main", from: now.AddHours(-1))).Count == 1);
        Require((await endpoints.Test("main")).Event == "ringback.test");

        var other = await endpoints.Create(new() { Url = App });
        await endpoints.Update(other.Id, new() { Enabled = false });
        Require(!(await endpoints.Get(other.Id)).Enabled);
        Require((await endpoints.RotateSecret(other.Id)).OverlapEndsAtUtc is not null);
        await endpoints.Delete(other.Id);
        Require((await endpoints.Get()).Count == 1);
    }

    private static async Task Settings(RingbackClient client, DateTimeOffset now)
    {
        var thresholds = client.Threshold;
        Require((await thresholds.ReportBalance(new() { Balance = 104.2m, Threshold = 20, AsOfUtc = now })).Balance == 104.2m);
        var spend = new SpendReport { Name = "Production", Usage = 1, SpendLimit = 100, ThresholdPercent = 80, Currency = "EUR" };
        Require((await thresholds.ReportKey("k", spend)).Kind == ThresholdKind.Key);
        await thresholds.ReportGroup("g", spend);
        Require((await thresholds.Get()).Count == 3);
        await thresholds.DeleteBalance();
        await thresholds.DeleteKey("k");
        await thresholds.DeleteGroup("g");

        await client.Destination.Put("a.test", new() { MaxPerSecond = 2.5, MaxConcurrent = 3, Paused = true });
        Require((await client.Destination.Get("a.test")).MaxPerSecond == 2.5);
        await client.Destination.Delete("a.test");
        Require((await client.Destination.Get()).Count == 0);

        var key = await client.ApiKey.Create([ApiKeyScope.Read], "Reader");
        Require(await client.ApiKey.Get() is [{ Name: "Reader" }]);
        await client.ApiKey.Revoke(key.Id);

        Require((await client.SigningSecret.Rotate(new() { Secret = Secret, OverlapSeconds = 60 })).Configured);
        await client.SigningSecret.Delete();
        Require(!(await client.SigningSecret.Get()).Configured);
    }

    private static async Task Errors(RingbackClient client)
    {
        var refused = await Throws<RingbackValidationException>(() => client.ScheduledJob.Create(new() { CallbackUrl = "ftp://a.test" }));
        Require(refused is { Status: 422, Code: "invalid_field", IsTransient: false, Errors: [{ Field: "callbackUrl" }] });
        await Throws<RingbackNotFoundException>(() => client.Timer.Get("none"));
        var stranger = new RingbackClient(Environment.GetEnvironmentVariable("RINGBACK_URL")!, "wrong");
        await Throws<RingbackAccessException>(() => stranger.Timer.Get("none"));
    }

    // The test vector of Standard Webhooks.
    private static void Signatures()
    {
        var headers = new Dictionary<string, string>
        {
            ["webhook-id"] = "msg_p5jXN8AQM9LWM0D4loKWxJek",
            ["webhook-timestamp"] = "1614265330",
            ["webhook-signature"] = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
        };
        var verifier = new WebhookVerifier(Secret, new StoppedClock());
        Require(verifier.Verify(headers.GetValueOrDefault, """{"test": 2432232314}"""u8) == headers["webhook-id"]);
        var envelope = Envelope.Parse("""{"event_id":"1","event":"a.b","occurred_at":"2027-01-01T00:00:00Z","data":{}}"""u8);
        Require(envelope.Event == "a.b");
    }

    private sealed class StoppedClock : TimeProvider
    {
        public override DateTimeOffset GetUtcNow() => DateTimeOffset.FromUnixTimeSeconds(1614265330);
    }
}
