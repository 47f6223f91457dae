using System.Text.Json.Nodes;
using static Fault;

static class Errors
{
    public static async Task ARefusalHasItsCodeAndItsFields(World world)
    {
        var error = await Throws<RingbackValidationException>(
            () => world.Client.ScheduledJob.CreateBatch([world.InAnHour, world.InAnHour with { MaxRetries = 101 }]));
        Equal((422, "invalid_field", "jobs[1].maxRetries"), (error.Status, error.Code, error.Errors.Single().Field));
        True(error.Message.Contains("from 0 to 100"));
    }

    public static async Task AnIdStaysOneSegmentOfThePathAndASettingOneHeader(World world)
    {
        foreach (var id in new[] { "", ".", "..", null })
        {
            await Throws<ArgumentException>(() => world.Flaky.Timer.Delete(id!));
        }
        await Throws<RingbackApiException>(() => world.Flaky.Timer.Get("../a?b#c%2e é"));
        Equal("/timers/..%2Fa%3Fb%23c%252e%20%C3%A9", world.Network.Requests.Single());
        await Throws<ArgumentException>(() => Task.FromResult(world.Client.WithAccount("a\r\nb")));
        await Throws<ArgumentException>(() => Task.FromResult(new RingbackClient("localhost:8787", "key")));
        await Throws<ArgumentException>(() => Task.FromResult(new RingbackClient(World.ServiceUrl, "")));
    }

    public static async Task NewFieldsStatusesAndCodesAreToleratedAndEmptyPagesPassedOver(World world)
    {
        var job = (await Document())["components"]!["schemas"]!["Job"]!["examples"]![0]!;
        (job["status"], job["colour"], job["lastError"]) = ("Snoozed", 1, JsonNode.Parse("""{"code":"tls","message":""}"""));
        world.Network.Inject(
            Saying(200, """{"items":[],"nextCursor":"next"}"""),
            Saying(200, $$"""{"items":[{{job}}],"nextCursor":null,"total":1}"""),
            Saying(402, """{"status":402,"code":"unpaid","detail":"Pay.","more":1}"""));
        var read = (await world.Flaky.ScheduledJob.Get()).Single();
        Equal((ScheduledJobStatus.Unknown, FailureCode.Unknown), (read.Status, read.LastError!.Code));
        Equal("/scheduled-jobs?limit=100&cursor=next", world.Network.Requests[1]);
        Equal("unpaid", (await Throws<RingbackApiException>(() => world.Flaky.Series.Get("a"))).Code);
    }

    public static async Task AnotherServersAnswerOrNoneIsAnError(World world)
    {
        foreach (var (status, body) in new[] { (200, "<html>"), (200, "{}"), (200, "null"), (204, ""), (301, ""), (403, """{"message":"No"}""") })
        {
            world.Network.Inject(Saying(status, body));
            Equal(status, (await Throws<RingbackUnexpectedAnswerException>(() => world.Flaky.Series.Get("a"))).Status);
        }
        world.Network.Inject(Hang, Hang);
        var hasty = new RingbackOptions { HttpClient = new(world.Network), Timeout = TimeSpan.FromMilliseconds(50), MaxAttempts = 1 };
        await Throws<RingbackConnectionException>(() => RingbackClient.FromEnvironment(hasty).Series.Get("a"));
        await Throws<OperationCanceledException>(() => world.Flaky.Series.Get("a", new CancellationTokenSource(50).Token));

        using var closed = World.BoundSocket();
        var away = new RingbackClient($"http://{closed.LocalEndPoint}", "key", new() { MaxAttempts = 2 });
        True(!(await Throws<RingbackConnectionException>(() => away.Series.Get("a"))).Sent);
    }

    public static async Task TheTypesHaveEveryFieldAndWordOfTheApi(World _)
    {
        var document = await Document();
        (Type, string)[] types =
        [
            (typeof(CreateScheduledJobRequest), "NewJob"), (typeof(UpdateScheduledJobRequest), "JobChanges"),
            (typeof(ScheduledJob), "Job"), (typeof(ScheduledJobSummary), "JobSummary"), (typeof(Attempt), "Attempt"),
            (typeof(Series), "Series"), (typeof(PreviewRequest), "SchedulePreview"), (typeof(PublishEventRequest), "NewEvent"),
            (typeof(WebhookEvent), "Event"), (typeof(WebhookEventSummary), "EventSummary"), (typeof(Delivery), "Delivery"),
            (typeof(CreateEndpointRequest), "NewEndpoint"), (typeof(UpdateEndpointRequest), "EndpointChanges"),
            (typeof(WebhookEndpoint), "Endpoint"), (typeof(BalanceReport), "Balance"), (typeof(SpendReport), "Spend"),
            (typeof(ThresholdStatus), "Threshold"), (typeof(Destination), "Destination"), (typeof(ApiKey), "ApiKey"),
            (typeof(SigningSecret), "SigningSecret"), (typeof(RotateSecretRequest), "SecretRotation"),
            (typeof(RetryRule), "RetryOptions"), (typeof(HeldBy), "HeldBy"), (typeof(EndpointHealth), "EndpointHealth"),
            (typeof(Miss), "Miss"),
        ];
        foreach (var (type, schema) in types)
        {
            Matches(type, document, schema);
        }
        foreach (var type in typeof(RingbackClient).Assembly.GetExportedTypes().Where(type => type.IsEnum))
        {
            var words = document["components"]!["schemas"]![type.Name.Replace("Scheduled", "").Replace("ApiKey", "")]!["enum"]!.AsArray();
            Equal(string.Join(' ', words).Replace("_", "").ToLowerInvariant(), string.Join(' ', Enum.GetNames(type)[1..]).ToLowerInvariant());
        }
    }

    private static async Task<JsonNode> Document()
    {
        using var http = new HttpClient();
        return JsonNode.Parse(await http.GetStringAsync($"{World.ServiceUrl}/openapi.json"))!;
    }
}
