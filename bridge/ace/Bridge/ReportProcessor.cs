using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// Sends reports, holds moves back for their verdicts, and carries the verdicts out. A held move
/// happens only on a verdict that allows it, or once footfall is absent or slow for everyone.
/// </summary>
internal sealed class ReportProcessor(IGame game, Outbox outbox, Mirror mirror, Enforcement policy, VerdictLog verdictLog)
{
    /// <summary>Unanswered commands of one player: 29 s of the busiest honest client, about twice the longest stall that footfall forgives.</summary>
    private const int MaxPending = 1_024;

    /// <summary>Metres, and seconds, for which the game's copy of a body flies on a jump that has no verdict yet.</summary>
    private const double UnjudgedFlight = 2, UnjudgedFlightTime = 0.25;

    /// <summary>Awaited reports, oldest first, until footfall has answered them or anything sent after them.</summary>
    private readonly Queue<PendingReport> _recent = new();

    /// <summary>Awaited jumps, by the time at which they are cancelled.</summary>
    private readonly PriorityQueue<PendingReport, double> _jumps = new();

    private readonly SlownessCheck _slowness = new(outbox, policy.HoldSeconds / 2);

    /// <summary>Whether verdicts come too late to be waited for. Rejects are then corrected after the fact.</summary>
    public bool IsSlow => _slowness.IsSlow;

    public Handling Submit(TrackedPlayer player, Claim claim)
    {
        var now = outbox.Now;
        var holding = policy.IsEnforcing && !IsSlow;
        player.Silence.OnMessage(now);
        if (player.Commands.Count >= MaxPending)
        {
            verdictLog.Unjudged++;
            if (holding)
            {
                return Handling.Drop;
            }

            player.LoseTrack();
            return Pass(player);
        }

        if (player.Follow() is not { } landblock)
        {
            return Pass(player);
        }

        var report = new PendingReport(this, player, claim, now, isAwaited: holding);
        Send(report, landblock);
        if (!holding)
        {
            return Pass(player);
        }

        _recent.Enqueue(report);
        if (claim.Kind != ReportKind.Jump)
        {
            return Handling.Hold(report);
        }

        _jumps.Enqueue(report, now + Math.Min(UnjudgedFlight / claim.JumpVelocity.Length(), UnjudgedFlightTime));
        return Handling.Pass;
    }

    /// <summary>Deals with verdicts that have not come.</summary>
    public void Tick()
    {
        while (_recent.TryPeek(out var report) && (!report.IsAwaited || report.Arrival <= _slowness.AnsweredUpTo))
        {
            _recent.Dequeue();
        }

        var wasSlow = IsSlow;
        _slowness.Tick(_recent.TryPeek(out var oldest) ? oldest.Arrival : null);
        if (IsSlow && !wasSlow)
        {
            ReleaseRecent();
            game.Log(Severity.Warning, "footfall is slow to answer: moves are no longer held for their verdicts");
        }
        else if (wasSlow && !IsSlow)
        {
            game.Log(Severity.Info, "footfall answers promptly again");
        }

        while (_jumps.TryPeek(out var jump, out var deadline) && deadline < outbox.Now)
        {
            _jumps.Dequeue();
            if (jump.IsAwaited)
            {
                jump.CancelJump();
            }
        }
    }

    /// <summary>Lets held moves happen unjudged, except those that were waiting for a search while footfall still answered.</summary>
    public void ReleaseRecent()
    {
        while (_recent.TryDequeue(out var report))
        {
            if (!report.IsAwaited || report.Arrival <= _slowness.AnsweredUpTo)
            {
                continue;
            }

            verdictLog.Late++;
            if (report.IsStale)
            {
                report.Discard();
            }

            report.Release();
        }
    }

    /// <summary>Carries out the reply to a report.</summary>
    public void HandleReply(PendingReport report, Reply reply)
    {
        verdictLog.Late += report.IsAwaited && outbox.Now - report.Arrival > policy.HoldSeconds ? 1 : 0;
        if (reply.Judgement is { } judgement)
        {
            ApplyJudgement(report, judgement);
            return;
        }

        // A client may be able to provoke a refusal, so an awaited move gains nothing by one.
        var (wasAwaited, reason) = (report.IsAwaited, reply.Refusal?.Reason);
        var penalty = wasAwaited && report.Discard() ? Penalty.Discarded : Penalty.None;
        if (reason == Reason.Invalid)
        {
            verdictLog.Invalid(report.Player.Source, $"{reply.Refusal?.Message}", report.From, report.Claim.At, penalty);
            return;
        }

        verdictLog.Refused(reply.Refusal);
        if (reason == Reason.UnknownObject ? !report.IsVoid : !wasAwaited && (IsSlow || !policy.IsEnforcing))
        {
            report.Player.LoseTrack();
        }
    }

    private Handling Pass(TrackedPlayer player)
    {
        player.NewestMove = outbox.Now;
        return Handling.Pass;
    }

    private void Send(PendingReport pending, IGameLandblock landblock)
    {
        var (player, claim) = (pending.Player, pending.Claim);
        if (claim.Kind == ReportKind.Jump)
        {
            // A buff can come just before a jump, and a jump is judged at once.
            player.FollowLimits();
        }

        var target = player.Charge.OnReport(pending.Arrival);
        mirror.Prepare(player.Source, landblock, pending.From, claim.At, target);
        var report = new Report
        {
            Id = player.Source.Id,
            Kind = claim.Kind,
            At = claim.At.ToPosition(),
            Contact = claim.Contact,
            JumpVelocity = claim.Kind == ReportKind.Jump ? Location.ToVec3(claim.JumpVelocity) : null,
            TeleportStamp = claim.Stamps.Teleport,
            ForceStamp = claim.Stamps.Force,
            Charging = target is not null,
            Keys = claim.Keys,
            Silence = player.Source.LastPacket is null ? null : player.Silence.Seconds,
        };
        player.Commands.Send(landblock.Key.Instance, new Command { Report = report }, pending);
    }

    private void ApplyJudgement(PendingReport report, Judgement judgement)
    {
        var penalty = judgement.Discard && policy.IsEnforcing && report.Discard() ? Penalty.Discarded : Penalty.None;
        report.Release();
        if (judgement.Correction is { } correction && TryCorrect(report, Location.From(correction)))
        {
            penalty = Penalty.Corrected;
        }

        verdictLog.Record(report, judgement, penalty);
    }

    private bool TryCorrect(PendingReport report, Location to)
    {
        var player = report.Player;
        if (player.Follow() is null || report.IsVoid)
        {
            return false;
        }

        if (!policy.IsEnforcing)
        {
            player.LoseTrack();
            return false;
        }

        player.Correct(to);
        return true;
    }
}
