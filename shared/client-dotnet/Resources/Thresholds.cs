using System.Text.Json.Serialization;

namespace Ringback;

/// <summary>Reported values that give one event each time they cross a limit. Amounts have up to ten fraction digits.</summary>
public sealed class ThresholdClient
{
    private readonly Transport transport;

    internal ThresholdClient(Transport transport) => this.transport = transport;

    /// <summary><c>account.balance_low</c> is published each time the balance falls below its threshold.</summary>
    public Task<ThresholdStatus> ReportBalance(BalanceReport report, CancellationToken cancellationToken = default) =>
        transport.Send<ThresholdStatus>(Request.Put(["thresholds", "balance"], report), cancellationToken);

    /// <summary><c>key.spend_limit_threshold_reached</c> is published each time the usage reaches its share of the limit.</summary>
    public Task<ThresholdStatus> ReportKey(string id, SpendReport report, CancellationToken cancellationToken = default) =>
        transport.Send<ThresholdStatus>(Request.Put(["thresholds", "keys", id], report), cancellationToken);

    /// <summary>The same, with <c>group.spend_limit_threshold_reached</c>.</summary>
    public Task<ThresholdStatus> ReportGroup(string id, SpendReport report, CancellationToken cancellationToken = default) =>
        transport.Send<ThresholdStatus>(Request.Put(["thresholds", "groups", id], report), cancellationToken);

    public PagedList<ThresholdStatus> Get(CancellationToken cancellationToken = default) =>
        new(transport, Request.Get("thresholds"), cancellationToken);

    public Task DeleteBalance(CancellationToken cancellationToken = default) =>
        transport.Remove(["thresholds", "balance"], cancellationToken);

    public Task DeleteKey(string id, CancellationToken cancellationToken = default) =>
        transport.Remove(["thresholds", "keys", id], cancellationToken);

    public Task DeleteGroup(string id, CancellationToken cancellationToken = default) =>
        transport.Remove(["thresholds", "groups", id], cancellationToken);
}

public abstract record ThresholdReport
{
    /// <summary>Default USD.</summary>
    public string? Currency { get; init; }

    /// <summary>A label such as "2027-01". A report with a greater one re-arms every level.</summary>
    public string? Period { get; init; }

    /// <summary>When the value was read. With it, a report that arrives late cannot replace a newer one.</summary>
    public DateTimeOffset? AsOfUtc { get; init; }
}

public sealed record BalanceReport : ThresholdReport
{
    public required decimal Balance { get; init; }
    public required decimal Threshold { get; init; }
}

public sealed record SpendReport : ThresholdReport
{
    public required string Name { get; init; }
    public required decimal Usage { get; init; }
    public required decimal SpendLimit { get; init; }

    /// <summary>Set either this or <see cref="LevelsPercent"/>.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public int ThresholdPercent { get; init; }

    /// <summary>Each of these alerts once.</summary>
    public IReadOnlyList<int>? LevelsPercent { get; init; }
}

/// <summary>A balance has the first two amounts. A key or group has the others, an id and a name.</summary>
public sealed record ThresholdStatus
{
    public required ThresholdKind Kind { get; init; }
    public string? Id { get; init; }
    public string? Name { get; init; }
    public decimal? Balance { get; init; }
    public decimal? Threshold { get; init; }
    public decimal? Usage { get; init; }
    public decimal? SpendLimit { get; init; }
    public int? ThresholdPercent { get; init; }
    public IReadOnlyList<int>? LevelsPercent { get; init; }
    public string? Period { get; init; }
    public required string Currency { get; init; }
    public required ThresholdState State { get; init; }

    /// <summary>False until the minute tick has seen the latest report.</summary>
    public bool Judged { get; init; }
    public DateTimeOffset? AsOfUtc { get; init; }
    public required DateTimeOffset ReportedAtUtc { get; init; }
}

[JsonConverter(typeof(WordConverter<ThresholdKind>))]
public enum ThresholdKind { Unknown, Balance, Key, Group }

/// <summary>Armed when the next crossing gives an event, and alerting once it has.</summary>
[JsonConverter(typeof(WordConverter<ThresholdState>))]
public enum ThresholdState { Unknown, Armed, Alerting }
