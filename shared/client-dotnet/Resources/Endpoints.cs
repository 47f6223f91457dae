namespace Ringback;

/// <summary>The URLs that receive an account's events.</summary>
public sealed class EndpointClient
{
    private readonly Transport transport;

    internal EndpointClient(Transport transport) => this.transport = transport;

    /// <summary>The answer holds the secret. Sent once, as a repeat would make a second endpoint.</summary>
    public Task<WebhookEndpoint> Create(CreateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEndpoint>(Request.Post(["endpoints"], request).Once(), cancellationToken);

    /// <summary>
    /// Creates or replaces an endpoint under your own id. Sent once unless you give the secret, as only the first
    /// answer shows a generated one.
    /// </summary>
    public Task<WebhookEndpoint> Put(string id, CreateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEndpoint>(Request.Put(["endpoints", id], request).MakingSecret(request.Secret), cancellationToken);

    public Task<WebhookEndpoint> Get(string id, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEndpoint>(Request.Get("endpoints", id), cancellationToken);

    public PagedList<WebhookEndpoint> Get(CancellationToken cancellationToken = default) =>
        new(transport, Request.Get("endpoints"), cancellationToken);

    public Task<WebhookEndpoint> Update(string id, UpdateEndpointRequest request, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEndpoint>(Request.Patch(["endpoints", id], request), cancellationToken);

    /// <summary>Its waiting deliveries are never sent.</summary>
    public Task Delete(string id, CancellationToken cancellationToken = default) =>
        transport.Remove(["endpoints", id], cancellationToken);

    /// <summary>Sent once unless you give the secret, as a second rotation would push out the secret still in use.</summary>
    public Task<WebhookEndpoint> RotateSecret(string id, RotateSecretRequest? request = null, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEndpoint>(Request.Post(["endpoints", id, "secret"], request).MakingSecret(request?.Secret), cancellationToken);

    /// <summary>Sends it a <c>ringback.test</c> event.</summary>
    public Task<Envelope> Test(string id, CancellationToken cancellationToken = default) =>
        transport.Send<Envelope>(Request.Post(["endpoints", id, "test"]).Keyed(), cancellationToken);

    /// <summary>Sends it the events published in this period that it wants and has not accepted, and gives their number.</summary>
    public Task<int> Recover(
        string id, DateTimeOffset from, DateTimeOffset? to = null, IProgress<int>? progress = null, CancellationToken cancellationToken = default) =>
        BulkReplay.Run(transport, cursor => Request.Post(["endpoints", id, "recover"], new { from, to, cursor }), progress, cancellationToken);
}

/// <summary>What creating and changing an endpoint have in common.</summary>
public abstract record EndpointFields
{
    /// <summary>Names, <c>prefix.*</c>, or <c>*</c> (the default).</summary>
    public IReadOnlyList<string>? Events { get; init; }

    /// <summary>Disabling cancels the deliveries that wait.</summary>
    public bool? Enabled { get; init; }

    /// <summary>Sends its events one at a time, in the order in which they were published.</summary>
    public bool? Ordered { get; init; }

    /// <summary>Sent with every event. They replace any that the endpoint has.</summary>
    public IReadOnlyDictionary<string, string>? Headers { get; init; }
    public RetryRule? Retry { get; init; }
    public string? Description { get; init; }
}

public sealed record CreateEndpointRequest : EndpointFields
{
    public required string Url { get; init; }

    /// <summary>An existing secret to import. Otherwise one is generated.</summary>
    public string? Secret { get; init; }

    /// <summary>"base64" says that <see cref="Secret"/> is a key in base64, with or without "whsec_".</summary>
    public string? SecretEncoding { get; init; }

    /// <summary>Leaves the secret out.</summary>
    public override string ToString() => $"CreateEndpointRequest {{ Url = {Url} }}";
}

/// <summary>Changes to an endpoint. What is not set stays as it is.</summary>
public sealed record UpdateEndpointRequest : EndpointFields
{
    public string? Url { get; init; }

    /// <summary>The fields to remove, by their names in the API, such as "description".</summary>
    public IReadOnlyList<string>? Clear { get; init; }
}

public sealed record WebhookEndpoint
{
    public required string Id { get; init; }
    public required string Url { get; init; }
    public required IReadOnlyList<string> Events { get; init; }
    public required bool Enabled { get; init; }
    public bool Ordered { get; init; }

    /// <summary>Every value reads "[redacted]".</summary>
    public IReadOnlyDictionary<string, string>? Headers { get; init; }
    public DateTimeOffset? DisabledAtUtc { get; init; }
    public DisabledReason? DisabledReason { get; init; }

    /// <summary>Null if the service is older than 0.2.</summary>
    public EndpointHealth? Health { get; init; }
    public RetryRule? Retry { get; init; }
    public string? Description { get; init; }

    /// <summary>Only in the answer that made it.</summary>
    public string? Secret { get; init; }

    /// <summary>Until when calls are also signed with the secret before this one.</summary>
    public DateTimeOffset? OverlapEndsAtUtc { get; init; }
    public required DateTimeOffset CreatedAtUtc { get; init; }

    /// <summary>Leaves the secret out.</summary>
    public override string ToString() => $"WebhookEndpoint {{ Id = {Id}, Url = {Url}, Enabled = {Enabled} }}";
}
