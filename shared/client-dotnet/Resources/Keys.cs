using System.Text.Json.Serialization;

namespace Ringback;

public sealed class ApiKeyClient
{
    private readonly Transport transport;

    internal ApiKeyClient(Transport transport) => this.transport = transport;

    /// <summary>The answer holds the key. Sent once, as a repeat would make a second key.</summary>
    public Task<ApiKey> Create(IEnumerable<ApiKeyScope> scopes, string? name = null, CancellationToken cancellationToken = default) =>
        transport.Send<ApiKey>(Request.Post(["api-keys"], new { scopes, name }).Once(), cancellationToken);

    public PagedList<ApiKey> Get(CancellationToken cancellationToken = default) =>
        new(transport, Request.Get("api-keys"), cancellationToken);

    /// <summary>It stops working within 30 seconds.</summary>
    public Task Revoke(string id, CancellationToken cancellationToken = default) =>
        transport.Remove(["api-keys", id], cancellationToken);
}

/// <summary>No scope implies another.</summary>
[JsonConverter(typeof(WordConverter<ApiKeyScope>))]
public enum ApiKeyScope { Unknown, Read, Write, Endpoints, Manage }

public sealed record ApiKey
{
    public required string Id { get; init; }
    public string? Name { get; init; }
    public required IReadOnlyList<ApiKeyScope> Scopes { get; init; }
    public DateTimeOffset? ExpiresAtUtc { get; init; }

    /// <summary>Whether it may act on any account.</summary>
    public bool AllAccounts { get; init; }

    /// <summary>Only in the answer that made it.</summary>
    public string? Key { get; init; }
    public required DateTimeOffset CreatedAtUtc { get; init; }

    /// <summary>Leaves the key out.</summary>
    public override string ToString() => $"ApiKey {{ Id = {Id}, Name = {Name} }}";
}

/// <summary>The secret that an account's jobs are signed with.</summary>
public sealed class SigningSecretClient
{
    private const string Path = "signing-secret";
    private readonly Transport transport;

    internal SigningSecretClient(Transport transport) => this.transport = transport;

    /// <summary>
    /// Makes the first secret or the next. Sent once unless you give the secret, as a second rotation would push out
    /// the secret still in use.
    /// </summary>
    public Task<SigningSecret> Rotate(RotateSecretRequest? request = null, CancellationToken cancellationToken = default) =>
        transport.Send<SigningSecret>(Request.Post([Path], request).MakingSecret(request?.Secret), cancellationToken);

    /// <summary>Whether one is set; never the secret.</summary>
    public Task<SigningSecret> Get(CancellationToken cancellationToken = default) =>
        transport.Send<SigningSecret>(Request.Get(Path), cancellationToken);

    /// <summary>Jobs go unsigned from then on.</summary>
    public Task Delete(CancellationToken cancellationToken = default) => transport.Remove([Path], cancellationToken);
}

public sealed record RotateSecretRequest
{
    /// <summary>An existing secret to import. Otherwise one is generated.</summary>
    public string? Secret { get; init; }

    /// <summary>"base64" says that <see cref="Secret"/> is a key in base64, with or without "whsec_".</summary>
    public string? SecretEncoding { get; init; }

    /// <summary>How long calls are also signed with the old secret. Default a day.</summary>
    public int? OverlapSeconds { get; init; }

    /// <summary>Leaves the secret out.</summary>
    public override string ToString() => $"RotateSecretRequest {{ OverlapSeconds = {OverlapSeconds} }}";
}

public sealed record SigningSecret
{
    /// <summary>Whether jobs are signed.</summary>
    public required bool Configured { get; init; }

    /// <summary>Only in the answer that made it.</summary>
    public string? Secret { get; init; }
    public DateTimeOffset? CreatedAtUtc { get; init; }

    /// <summary>Until when calls are also signed with the secret before this one.</summary>
    public DateTimeOffset? OverlapEndsAtUtc { get; init; }

    /// <summary>Leaves the secret out.</summary>
    public override string ToString() => $"SigningSecret {{ Configured = {Configured} }}";
}
