using System.Text.Json.Serialization;

namespace Ringback;

[JsonConverter(typeof(WordConverter<ScheduledJobStatus>))]
public enum ScheduledJobStatus { Unknown, Pending, Firing, Done, Cancelled, DeadLetter }

/// <summary>A job as lists show it. The fields of its <see cref="Schedule"/> are null unless it repeats.</summary>
public record ScheduledJobSummary : Schedule
{
    public required string Id { get; init; }
    public string? Name { get; init; }
    public required ScheduledJobStatus Status { get; init; }
    public required string CallbackUrl { get; init; }
    public required string Method { get; init; }

    /// <summary>The planned instant. Retries do not move it.</summary>
    public required DateTimeOffset FireAtUtc { get; init; }
    public DateTimeOffset? NextAttemptAtUtc { get; init; }
    public HeldBy? HeldBy { get; init; }

    /// <summary>Attempts that have ended.</summary>
    public int AttemptCount { get; init; }

    /// <summary>Of the first attempt.</summary>
    public long? LatenessMs { get; init; }
    public int? LastStatusCode { get; init; }
    public Failure? LastError { get; init; }
    public int MaxRetries { get; init; }
    public RetryRule? Retry { get; init; }
    public int TimeoutSeconds { get; init; }
    public int? ExpiresAfterSeconds { get; init; }
    public bool ReportResult { get; init; }
    public string? ReportTo { get; init; }
    public int? MaxResultBytes { get; init; }
    public required string IdempotencyKey { get; init; }
    public string? CorrelationId { get; init; }
    public string? Queue { get; init; }
    public string? QueueKey { get; init; }
    public string? SeriesId { get; init; }
    public int? OccurrenceNumber { get; init; }
    public string? TimerKey { get; init; }

    /// <summary>The job that this one is a replay of.</summary>
    public string? ReplayOf { get; init; }

    /// <summary>The latest replay of this job.</summary>
    public string? ReplayedAs { get; init; }

    /// <summary>Whether it is a dead letter that has been replayed or dismissed.</summary>
    public bool Resolved { get; init; }
    public required DateTimeOffset CreatedAtUtc { get; init; }
    public DateTimeOffset? CompletedAtUtc { get; init; }
}

/// <summary>A job with what it sends.</summary>
public sealed record ScheduledJob : ScheduledJobSummary
{
    /// <summary>Values that look like credentials read <c>[redacted]</c>.</summary>
    public required IReadOnlyDictionary<string, string> Headers { get; init; }
    public RawJson? Payload { get; init; }
    public string? Body { get; init; }
}

/// <summary>One try at calling a receiver, for a job or an event.</summary>
public sealed record Attempt
{
    public required int Number { get; init; }
    public required DateTimeOffset StartedAtUtc { get; init; }
    public long LatenessMs { get; init; }
    public long DurationMs { get; init; }
    public int? StatusCode { get; init; }
    public Failure? Error { get; init; }

    /// <summary>The start of the answer's body. Only the last three failures, and the last three that were accepted, keep theirs.</summary>
    public string? ResponseExcerpt { get; init; }

    /// <summary>Whether it was sent to find out if a receiver that is down has come back.</summary>
    public bool Probe { get; init; }
}

public sealed record Failure
{
    public required FailureCode Code { get; init; }
    public required string Message { get; init; }
}

[JsonConverter(typeof(WordConverter<FailureCode>))]
public enum FailureCode { Unknown, HttpStatus, Timeout, Dns, Connection, AddressRefused, Redirect, Expired, WorkerLost, ReceiverDown }
