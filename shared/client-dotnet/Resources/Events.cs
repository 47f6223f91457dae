using System.Text.Json.Serialization;

namespace Ringback;

public sealed class EventClient
{
    private readonly Transport transport;

    internal EventClient(Transport transport) => this.transport = transport;

    /// <summary>Stores the event for every enabled endpoint that wants it. It does not wait for them.</summary>
    public Task<Envelope> Publish(PublishEventRequest request, CancellationToken cancellationToken = default) =>
        transport.Send<Envelope>(Request.Post(["events"], request).Keyed(), cancellationToken);

    public Task<WebhookEvent> Get(string id, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEvent>(Request.Get("events", id), cancellationToken);

    /// <summary>Lists events, newest first. <c>status</c> and <c>endpointId</c> are those of one of their deliveries.</summary>
    public PagedList<WebhookEventSummary> Get(
        DeliveryStatus? status = null,
        string? name = null,
        string? endpointId = null,
        DateTimeOffset? from = null,
        DateTimeOffset? to = null,
        CancellationToken cancellationToken = default)
    {
        var request = Request.Get("events").Where(("status", status), ("event", name), ("endpointId", endpointId), ("from", from), ("to", to));
        return new(transport, request, cancellationToken);
    }

    /// <summary>Starts a fresh round of attempts, to one endpoint or to all that want the event. Sent once.</summary>
    public Task<WebhookEvent> Replay(string id, string? endpointId = null, CancellationToken cancellationToken = default) =>
        transport.Send<WebhookEvent>(Request.Post(["events", id, "replay"], new { endpointId }).Once(), cancellationToken);
}

public sealed record PublishEventRequest
{
    /// <summary>Its name: dotted words.</summary>
    public required string Event { get; init; }

    /// <summary>An object, serialized as ASP.NET Core would, or a <see cref="RawJson"/>, sent byte for byte.</summary>
    [JsonConverter(typeof(PayloadConverter))]
    public required object Data { get; init; }

    /// <summary>Default now.</summary>
    [JsonPropertyName("occurred_at")]
    public DateTimeOffset? OccurredAt { get; init; }
}

public abstract record EventHead
{
    /// <summary>The same on every attempt and replay.</summary>
    [JsonPropertyName("event_id")]
    public required string EventId { get; init; }
    public required string Event { get; init; }

    [JsonPropertyName("occurred_at")]
    public required DateTimeOffset OccurredAt { get; init; }

    /// <summary>Whether it was sent as a test of an endpoint, so that nothing has really happened.</summary>
    public bool Test { get; init; }
}

/// <summary>What an endpoint receives.</summary>
public record Envelope : EventHead
{
    public required RawJson Data { get; init; }

    /// <summary>Reads the body of a call, once it has been verified.</summary>
    public static Envelope Parse(ReadOnlySpan<byte> body) => Json.Parse<Envelope>(body);
}

/// <summary>An event, and how its deliveries went.</summary>
public sealed record WebhookEvent : Envelope
{
    public required IReadOnlyList<Delivery> Deliveries { get; init; }

    /// <summary>Null if no endpoint has missed it.</summary>
    public IReadOnlyList<Miss>? MissedBy { get; init; }
}

/// <summary>An event as lists show it.</summary>
public sealed record WebhookEventSummary : EventHead
{
    public required IReadOnlyList<DeliverySummary> Deliveries { get; init; }

    /// <summary>Null if no endpoint has missed it.</summary>
    public IReadOnlyList<Miss>? MissedBy { get; init; }
}

[JsonConverter(typeof(WordConverter<MissCause>))]
public enum MissCause { Unknown, Failed, Cancelled, Disabled, NotSent }

/// <summary>An endpoint that subscribes to an event, but has not accepted it and is not being sent it.</summary>
public sealed record Miss
{
    public required string EndpointId { get; init; }
    public required MissCause Cause { get; init; }

    /// <summary>Since when the endpoint has been disabled, if it is.</summary>
    public DateTimeOffset? DisabledAtUtc { get; init; }

    /// <summary>When the event was published, which is the time that a recovery goes by.</summary>
    public required DateTimeOffset PublishedAtUtc { get; init; }
}

[JsonConverter(typeof(WordConverter<DeliveryStatus>))]
public enum DeliveryStatus { Unknown, Pending, Delivering, Delivered, Failed, Cancelled }

public record DeliverySummary
{
    public required string EndpointId { get; init; }
    public required DeliveryStatus Status { get; init; }
    public DateTimeOffset? NextAttemptAtUtc { get; init; }
    public HeldBy? HeldBy { get; init; }
    public int AttemptCount { get; init; }
    public Failure? LastError { get; init; }
}

public sealed record Delivery : DeliverySummary
{
    public required IReadOnlyList<Attempt> Attempts { get; init; }
}
