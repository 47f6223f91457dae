using System.Text;

static class Signatures
{
    public static async Task TheStandardWebhooksTestVectorVerifiesAndNothingNearItDoes(World _)
    {
        const string Id = "msg_p5jXN8AQM9LWM0D4loKWxJek", Signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
        static Task<string> Verify(string id = Id, string time = "1614265330", string? signature = Signature, string body = """{"test": 2432232314}""", int age = 0) =>
            Task.FromResult(new WebhookVerifier("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw\n", new Stopped(1614265330 + age)).Verify(
                name => name switch { "webhook-id" => id, "webhook-timestamp" => time, _ => signature }, Encoding.UTF8.GetBytes(body)));

        Equal(Id, await Verify(signature: $"v2,a v1,YQ== {Signature}", age: 300));
        (Func<Task>, string)[] refused =
        [
            (() => Verify(age: 301), "five minutes"),
            (() => Verify(age: -301), "five minutes"),
            (() => Verify(id: "other"), "does not match"),
            (() => Verify(time: "1614265331"), "does not match"),
            (() => Verify(body: """{"test":2432232314}"""), "does not match"),
            (() => Verify(signature: "v1,"), "does not match"),
            (() => Verify(signature: null), "not signed"),
        ];
        foreach (var (verify, cause) in refused)
        {
            True((await Throws<RingbackSignatureException>(verify)).Message.Contains(cause));
        }
        await Throws<ArgumentException>(() => Task.FromResult(new WebhookVerifier("")));
    }

    public static async Task BothSecretsVerifyDuringARotationWhateverTheirForm(World world)
    {
        string[] secrets = ["a plain secret, in ünïcode", "whsec_MfKQ 9r8G KYqr TwjU PD8I", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaQ", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaS"];
        for (var count = 1; count <= secrets.Length; count++)
        {
            var rotated = await world.Client.SigningSecret.Rotate(new() { Secret = secrets[count - 1] });
            True(!rotated.ToString().Contains(rotated.Secret!));
            var job = await world.Client.ScheduledJob.Create(new() { CallbackUrl = world.Url, Method = "GET" });
            var call = await world.NextCall();
            foreach (var secret in secrets[..count].TakeLast(2))
            {
                Equal(job.Id, new WebhookVerifier(secret).Verify(name => call.Headers[name], call.Body));
            }
        }
    }

    public static async Task ABareBase64SecretVerifiesWithThePrefixInFront(World world)
    {
        const string secret = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
        await world.Client.SigningSecret.Rotate(new() { Secret = secret, SecretEncoding = "base64" });
        var job = await world.Client.ScheduledJob.Create(new() { CallbackUrl = world.Url });
        var call = await world.NextCall();
        Equal(job.Id, new WebhookVerifier($"whsec_{secret}").Verify(name => call.Headers[name], call.Body));
    }

    private sealed class Stopped(long seconds) : TimeProvider
    {
        public override DateTimeOffset GetUtcNow() => DateTimeOffset.FromUnixTimeSeconds(seconds);
    }
}
