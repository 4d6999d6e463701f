using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Sends reports, holds moves back for their verdicts, and carries the verdicts out.</summary>
internal sealed class Referee(IGame game, Outbox outbox, Mirror mirror, Enforcement policy, Ledger ledger)
{
    /// <summary>Unanswered reports of one player: 14 s of the busiest honest client, longer than a link waits for a silent service.</summary>
    private const int MaxPending = 512;

    /// <summary>Seconds of prompt verdicts after which a slow service is trusted with moves again.</summary>
    private const double Probation = 2;

    /// <summary>Seconds for which a move waits for a search. Clients slow down when their reports go unechoed for much longer.</summary>
    private const double LongestHold = 1;

    private readonly Queue<PendingReport> _held = new();
    private readonly Pulse _pulse = new(outbox, policy.HoldSeconds / 2);
    private double _lastLate;

    /// <summary>Whether verdicts come too late to be waited for. Rejects are then corrected after the fact.</summary>
    public bool IsSlow { get; private set; }

    /// <summary>Sends a report. Returns it if its move is to be held back.</summary>
    public PendingReport? Submit(TrackedPlayer player, Claim claim)
    {
        var holding = policy.IsEnforcing && !IsSlow;
        if (player.Pending.Count >= MaxPending)
        {
            return Shed(new PendingReport(this, player, claim, outbox.Now), holding);
        }

        if (player.Follow() is not { } landblock)
        {
            ReleaseAll(player.Pending);
            return null;
        }

        var report = new PendingReport(this, player, claim, outbox.Now);
        if (claim.Kind == ReportKind.Jump)
        {
            // A buff can come just before a jump, and a jump is judged at once.
            player.FollowLimits();
        }

        mirror.Prepare(player.Source, landblock, report.From, claim.At);
        outbox.Send(landblock.Key.Instance, new Command { Report = ToReport(player.Source, claim) }, report);
        player.Pending.Enqueue(report);
        if (!holding || claim.Kind == ReportKind.Jump)
        {
            return null;
        }

        _held.Enqueue(report);
        return report;
    }

    /// <summary>Gives up on verdicts that have not come in time.</summary>
    public void Tick()
    {
        while (_held.TryPeek(out var report) && (!report.IsHeld || IsOverdue(report)))
        {
            _held.Dequeue();
            if (report.IsHeld)
            {
                Expire(report);
            }
        }

        if (_held.TryPeek(out var oldest) && outbox.Now - oldest.Arrival > policy.HoldSeconds / 2)
        {
            _pulse.Take();
        }
    }

    /// <summary>Lets every held move happen.</summary>
    public void ReleaseAll() => ReleaseAll(_held);

    /// <summary>Carries out the reply to a player's oldest report.</summary>
    public void Settle(PendingReport report, Reply reply)
    {
        report.Player.Pending.TryDequeue(out _);
        NoteDelay(outbox.Now - report.Arrival);
        if (reply.Judgement is { } judgement)
        {
            Obey(report, judgement);
        }
        else if (reply.Refusal is { Reason: Reason.Invalid } nonsense)
        {
            // Not a place at all, such as NaN. The game would accept it.
            var discarded = report.IsHeld;
            report.Discard();
            ledger.Reject(report, "invalid", nonsense.Message, report.From, discarded ? Penalty.Discarded : Penalty.None);
        }
        else
        {
            ledger.Refused(reply.Refusal);
            report.Player.LoseTrack();
            report.Release();
        }
    }

    private static void ReleaseAll(Queue<PendingReport> reports)
    {
        foreach (var report in reports)
        {
            report.Release();
        }
    }

    private static Report ToReport(IGamePlayer player, Claim claim) => new()
    {
        Id = player.Id,
        Kind = claim.Kind,
        At = claim.At.ToPosition(),
        Contact = claim.Contact,
        JumpVelocity = claim.Kind == ReportKind.Jump ? Location.ToVec3(claim.JumpVelocity) : null,
        TeleportStamp = claim.Stamps.Teleport,
        ForceStamp = claim.Stamps.Force,
        Charging = player.IsCharging,
    };

    /// <summary>A flood must not buy a free move, so while moves are held the excess is held for good.</summary>
    private PendingReport? Shed(PendingReport report, bool holding)
    {
        ledger.Unjudged++;
        if (holding)
        {
            return report;
        }

        report.Player.LoseTrack();
        return null;
    }

    private void Obey(PendingReport report, Judgement judgement)
    {
        var penalty = judgement.Discard && report.IsHeld ? Penalty.Discarded : Penalty.None;
        if (judgement.Discard)
        {
            report.Discard();
        }

        report.Release();
        if (judgement.Correction is { } correction && TryCorrect(report, Location.From(correction)))
        {
            penalty = Penalty.Corrected;
        }

        ledger.Record(report, judgement, penalty);
    }

    private bool TryCorrect(PendingReport report, Location to)
    {
        var player = report.Player;
        if (player.Follow() is null || player.Placements != report.Placements)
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

    /// <summary>While footfall answers later commands promptly, a missing verdict is being searched for, and is worth a longer wait.</summary>
    private bool IsOverdue(PendingReport report)
    {
        var waited = outbox.Now - report.Arrival;
        return _pulse.IsAwaited ? _pulse.IsMissed && waited > policy.HoldSeconds : waited > LongestHold;
    }

    private void Expire(PendingReport report)
    {
        ledger.Late++;
        if (report.IsStale)
        {
            report.Discard();
        }

        report.Release();

        // One long search is that player's own affair. The service is slow only if it answers nobody.
        if (_pulse.IsMissed && outbox.Now - outbox.LastHeard > policy.HoldSeconds && !IsSlow)
        {
            (IsSlow, _lastLate) = (true, outbox.Now);
            ReleaseAll();
            game.Log(Severity.Warning, "footfall is slow to answer: moves are no longer held for their verdicts");
        }
    }

    private void NoteDelay(double seconds)
    {
        if (seconds > policy.HoldSeconds)
        {
            _lastLate = outbox.Now;
        }
        else if (IsSlow && outbox.Now - _lastLate > Probation)
        {
            IsSlow = false;
            game.Log(Severity.Info, "footfall answers promptly again");
        }
    }
}
