namespace Footfall;

/// <summary>The status with which a gRPC call ends.</summary>
public enum StatusCode
{
    Ok = 0,
    Cancelled = 1,
    Unknown = 2,
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    AlreadyExists = 6,
    PermissionDenied = 7,
    ResourceExhausted = 8,
    FailedPrecondition = 9,
    Aborted = 10,
    OutOfRange = 11,
    Unimplemented = 12,
    Internal = 13,
    Unavailable = 14,
    DataLoss = 15,
    Unauthenticated = 16,
}

/// <summary>A call failed as a whole. A refused command is a reply, not an exception.</summary>
public sealed class FootfallException(StatusCode code, string message, Exception? cause = null) : Exception(message, cause)
{
    /// <summary>The service's status, or <see cref="StatusCode.Unavailable"/> if it could not be reached.</summary>
    public StatusCode Code { get; } = code;
}
