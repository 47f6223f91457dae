using System.Text.Json.Serialization;

namespace Ringback;

/// <summary>How a job, or the deliveries to an endpoint, are retried. A field that is not set comes from the policy.</summary>
public sealed record RetryRule
{
    /// <summary>The wait after each failed attempt.</summary>
    public IReadOnlyList<int>? WaitsSeconds { get; init; }

    /// <summary>From 0 to 1: each wait is lengthened by a random share of itself, up to this.</summary>
    public double? Jitter { get; init; }

    /// <summary>Statuses or classes, such as "400" and "4xx", that end the delivery at once, as failed.</summary>
    public IReadOnlyList<string>? StopOn { get; init; }

    /// <summary>Statuses from "300" to "499" that count as accepted.</summary>
    public IReadOnlyList<string>? AcceptOn { get; init; }
}

[JsonConverter(typeof(WordConverter<HoldKind>))]
public enum HoldKind { Unknown, Destination, Outage, Queue, Order }

/// <summary>What keeps a job or a delivery from being sent although it is due.</summary>
public sealed record HeldBy
{
    public required HoldKind Kind { get; init; }

    /// <summary>The host of the destination or of the outage, the name of the queue, or the id of the ordered endpoint.</summary>
    public required string Name { get; init; }
}

[JsonConverter(typeof(WordConverter<HealthStatus>))]
public enum HealthStatus { Unknown, Healthy, Failing }

[JsonConverter(typeof(WordConverter<DisabledReason>))]
public enum DisabledReason { Unknown, Manual, Failing, Gone }

/// <summary>An endpoint is failing from a failed attempt until the next accepted one, or until its URL changes.</summary>
public sealed record EndpointHealth
{
    public required HealthStatus Status { get; init; }
    public DateTimeOffset? FailingSinceUtc { get; init; }
    public Failure? LastError { get; init; }
}
