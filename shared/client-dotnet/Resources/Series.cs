using System.Text.Json.Serialization;

namespace Ringback;

/// <summary>An account's series. One is created as a job with a rule.</summary>
public sealed class SeriesClient
{
    private readonly Transport transport;

    internal SeriesClient(Transport transport) => this.transport = transport;

    public Task<Series> Get(string id, CancellationToken cancellationToken = default) =>
        transport.Send<Series>(Request.Get("series", id), cancellationToken);

    /// <summary>Newest first.</summary>
    public PagedList<Series> Get(SeriesStatus? status = null, CancellationToken cancellationToken = default) =>
        new(transport, Request.Get("series").Where(("status", status)), cancellationToken);

    public Task<Series> Pause(string id, CancellationToken cancellationToken = default) =>
        transport.Send<Series>(Request.Post(["series", id, "pause"]), cancellationToken);

    /// <summary>Goes on at the next future slot.</summary>
    public Task<Series> Resume(string id, CancellationToken cancellationToken = default) =>
        transport.Send<Series>(Request.Post(["series", id, "resume"]), cancellationToken);

    /// <summary>A call under way finishes, with no retry and no successor.</summary>
    public Task<Series> End(string id, CancellationToken cancellationToken = default) =>
        transport.Send<Series>(Request.Delete("series", id), cancellationToken);

    /// <summary>When a rule would fire. Stores nothing.</summary>
    public async Task<IReadOnlyList<Occurrence>> Preview(PreviewRequest request, CancellationToken cancellationToken = default) =>
        (await transport.Send<Slots>(Request.Post(["schedules", "preview"], request), cancellationToken).ConfigureAwait(false)).Occurrences;

    private sealed record Slots(IReadOnlyList<Occurrence> Occurrences);
}

/// <summary>A series' rule, with the meanings that <see cref="CreateScheduledJobRequest"/> gives.</summary>
public abstract record Schedule
{
    public int? RecurrenceSeconds { get; init; }
    public IReadOnlyList<string>? ScheduleTimes { get; init; }
    public IReadOnlyList<DayOfWeek>? ScheduleDaysOfWeek { get; init; }
    public string? Cron { get; init; }
    public string? TimeZone { get; init; }
    public IReadOnlyList<DateOnly>? ExcludeDates { get; init; }
    public DateTimeOffset? EndAtUtc { get; init; }
    public int? MaxOccurrences { get; init; }
}

public sealed record PreviewRequest : Schedule
{
    public double? DelaySeconds { get; init; }

    /// <summary>Here it may be in the past.</summary>
    public DateTimeOffset? FireAtUtc { get; init; }

    /// <summary>Default 10, and at most 100.</summary>
    public int? Count { get; init; }
}

/// <summary>An instant, in UTC and with the offset of the rule's zone.</summary>
public sealed record Occurrence
{
    public required DateTimeOffset FireAtUtc { get; init; }
    public required DateTimeOffset Local { get; init; }
}

[JsonConverter(typeof(WordConverter<SeriesStatus>))]
public enum SeriesStatus { Unknown, Active, Paused, Ended }

public sealed record Series : Schedule
{
    public required string Id { get; init; }
    public string? Name { get; init; }
    public required SeriesStatus Status { get; init; }
    public required string CallbackUrl { get; init; }
    public string? Queue { get; init; }
    public string? QueueKey { get; init; }
    public string? TimerKey { get; init; }

    /// <summary>Null once it has ended.</summary>
    public string? CurrentJobId { get; init; }

    /// <summary>Of the current occurrence, or of the last.</summary>
    public int OccurrenceNumber { get; init; }

    /// <summary>Null while paused, and if no occurrence is left.</summary>
    public DateTimeOffset? NextFireAtUtc { get; init; }
    public required DateTimeOffset CreatedAtUtc { get; init; }
}
