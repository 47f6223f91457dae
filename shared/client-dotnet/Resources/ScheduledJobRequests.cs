using System.Text.Json.Serialization;

namespace Ringback;

/// <summary>What creating and changing a job have in common.</summary>
public abstract record ScheduledJobFields
{
    /// <summary>A description.</summary>
    public string? Name { get; init; }

    public double? DelaySeconds { get; init; }

    /// <summary>Wins over <see cref="DelaySeconds"/>.</summary>
    public DateTimeOffset? FireAtUtc { get; init; }

    /// <summary>POST (the default), GET, HEAD, PUT, PATCH or DELETE.</summary>
    public string? Method { get; init; }

    public IDictionary<string, string>? Headers { get; init; }

    /// <summary>
    /// An object, serialized as ASP.NET Core would, or a <see cref="RawJson"/>, sent byte for byte. A string is sent
    /// as a JSON string, in quotes.
    /// </summary>
    [JsonConverter(typeof(PayloadConverter))]
    public object? Payload { get; init; }

    /// <summary>In place of <see cref="Payload"/>: text, sent as it is.</summary>
    public string? Body { get; init; }

    /// <summary>The most attempts in all. Default 5.</summary>
    public int? MaxRetries { get; init; }

    public RetryRule? Retry { get; init; }

    /// <summary>For one whole attempt. Default 15.</summary>
    public int? TimeoutSeconds { get; init; }

    /// <summary>
    /// Passed to the receiver, so that it can drop duplicates. It does not stop a second job from being created:
    /// <see cref="RingbackClient.WithIdempotencyKey"/> does.
    /// </summary>
    public string? IdempotencyKey { get; init; }

    /// <summary>Passed to the receiver, logged, and searchable.</summary>
    public string? CorrelationId { get; init; }

    /// <summary>No attempt starts later than this after the planned instant.</summary>
    public int? ExpiresAfterSeconds { get; init; }

    /// <summary>Publishes <c>request.completed</c> when the job ends.</summary>
    public bool? ReportResult { get; init; }

    /// <summary>The account in which the result is published. It needs the operator key or one for all accounts.</summary>
    public string? ReportTo { get; init; }

    /// <summary>The longest answer that <see cref="ReportResult"/> passes on, in bytes.</summary>
    public int? MaxResultBytes { get; init; }
}

/// <summary>A job to schedule. With no delay, instant or rule it fires now. A rule makes it the first of a series.</summary>
public sealed record CreateScheduledJobRequest : ScheduledJobFields
{
    public required string CallbackUrl { get; init; }

    /// <summary>A rule: repeats on a fixed grid from the first occurrence. At least 60.</summary>
    public int? RecurrenceSeconds { get; init; }

    /// <summary>A rule: repeats at wall-clock times such as "09:30".</summary>
    public IReadOnlyList<string>? ScheduleTimes { get; init; }

    /// <summary>With <see cref="ScheduleTimes"/>. Default: every day.</summary>
    public IReadOnlyList<DayOfWeek>? ScheduleDaysOfWeek { get; init; }

    /// <summary>A rule: repeats by a five-field expression. It needs <see cref="TimeZone"/>.</summary>
    public string? Cron { get; init; }

    /// <summary>An IANA name. With <see cref="ScheduleTimes"/>, the default is the deployment's.</summary>
    public string? TimeZone { get; init; }

    /// <summary>With <see cref="ScheduleTimes"/> or <see cref="Cron"/>: dates in the rule's zone that have no occurrence.</summary>
    public IReadOnlyList<DateOnly>? ExcludeDates { get; init; }

    /// <summary>No occurrence is planned after this.</summary>
    public DateTimeOffset? EndAtUtc { get; init; }

    public int? MaxOccurrences { get; init; }

    /// <summary>The queue whose limits and order it is under.</summary>
    public string? Queue { get; init; }

    /// <summary>With <see cref="Queue"/>: its limits and order hold for each key by itself.</summary>
    public string? QueueKey { get; init; }
}

/// <summary>Changes to a pending job. What is not set stays as it is.</summary>
public sealed record UpdateScheduledJobRequest : ScheduledJobFields
{
    /// <summary>A URL on another origin drops the stored headers.</summary>
    public string? CallbackUrl { get; init; }

    /// <summary>The fields to remove, by their names in the API, such as "name" and "payload".</summary>
    public IReadOnlyList<string>? Clear { get; init; }
}
