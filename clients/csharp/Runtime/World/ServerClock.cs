// The server's tick, from when its snapshots arrive; and the earlier tick to draw. Times are handed in, in seconds.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>The room's clock, as of the last poll.</summary>
    public sealed class ServerClock
    {
        private const double Leap = 0.5; // seconds of error past which a clock jumps, rather than slews
        private const double Slew = 0.02; // of a late snapshot's error, by which the estimate gives way
        private const double JitterDecay = 0.98, MaxJitter = 0.25;
        private const double CatchUp = 2; // 1/s: how fast the picture closes its error
        private const double MaxHaste = 0.1; // of its speed, that it may add or lose for that
        private const double LeastFactor = 0.001, MostFactor = 1000;

        private readonly double? _delay;
        private double _anchorTick, _anchorTime, _jitter, _shownTime;

        internal ServerClock(double? delay) => _delay = delay;

        /// <summary>The server's tick as it would arrive now, with its fraction.</summary>
        public double Tick { get; private set; }

        /// <summary>
        /// Unless it is paused, the room takes this many steps a second, times its speed and its pace.
        /// </summary>
        public double TickRate { get; private set; } = 60;

        /// <summary>As the last <c>speed</c> request set it.</summary>
        public double Speed { get; private set; } = 1;

        /// <summary>Under 1 while the room is overloaded.</summary>
        public double Pace { get; private set; } = 1;

        /// <summary>A step simulates this many seconds, over the tick rate.</summary>
        public double TimeScale { get; private set; } = 1;

        /// <summary>Whether the room's clock is stopped.</summary>
        public bool Paused { get; private set; }

        /// <summary>Seconds that a ping takes, smoothed.</summary>
        public double RoundTrip { get; private set; }

        /// <summary>Seconds by which the picture aims to trail.</summary>
        public double Delay => Lag / Rate;

        /// <summary>Ticks a second.</summary>
        internal double Rate => TickRate * Speed * Pace;

        /// <summary>Ticks between snapshots.</summary>
        internal double Interval { get; set; } = 1;

        /// <summary>Whether a snapshot has come.</summary>
        internal bool Started { get; private set; }

        internal double Newest { get; private set; }

        internal double Shown { get; private set; }

        /// <summary>No earlier tick will be shown.</summary>
        internal double Horizon => Math.Max(Shown, Newest - Lag - LeapTicks);

        // A game's delay is for full speed: in slow motion, it must span as many snapshots.
        private double Lag => _delay is double delay ? delay * Math.Max(Rate, TickRate) : Interval + 1 + _jitter * Rate;

        private double LeapTicks => Leap * Rate + Interval;

        internal void Start(WelcomeMessage welcome, double now)
        {
            TickRate = Math.Max(welcome.TickRate, 1);
            Set(welcome.Tick, welcome.Paused, welcome.Speed, 1, now);
            (_anchorTick, _anchorTime) = (welcome.Tick, now);
        }

        internal void Set(long tick, bool paused, double speed, double pace, double now)
        {
            (speed, pace) = (Factor(speed), Factor(pace));
            if (!paused && !Paused && speed == Speed && pace == Pace && Started) return;
            _anchorTick = paused || Paused ? tick : Math.Clamp(Estimate(now), tick, tick + 1.0);
            (_anchorTime, Paused, Speed, Pace) = (now, paused, speed, pace);
        }

        /// <summary>A snapshot can be delayed but never hastened, so the earliest are the truest.</summary>
        internal void Hear(long tick, double timeScale, bool jumped, double now)
        {
            double lateness = Estimate(now) - tick;
            bool leap = jumped || Paused || lateness < 0 || lateness > Leap * Rate + 1;
            (_anchorTick, _anchorTime) = (tick + (leap ? 0 : (1 - Slew) * lateness), now);
            _jitter = Math.Min(Math.Max(_jitter * JitterDecay, leap ? 0 : lateness / Rate), MaxJitter);
            (Started, Newest, TimeScale) = (true, tick, Factor(timeScale));
            if (jumped) (Shown, _shownTime) = (tick, now);
        }

        internal void AddRoundTrip(double seconds) =>
            RoundTrip = RoundTrip > 0 ? 0.75 * RoundTrip + 0.25 * seconds : seconds;

        /// <summary>The picture never passes the newest snapshot, and goes back only at a jump.</summary>
        internal void Advance(double now)
        {
            Tick = Estimate(now);
            double elapsed = Math.Max(now - _shownTime, 0), step = elapsed * Rate;
            double error = (Paused ? Newest : Tick - Lag) - (Shown + step);
            if (error > LeapTicks || (!Paused && error < -Math.Min(Lag / 2, LeapTicks)))
                step = Math.Max(step + error, 0);
            else if (!Paused)
                step += Math.Clamp(error * Math.Min(CatchUp * elapsed, 1), -MaxHaste * step, MaxHaste * step);
            (Shown, _shownTime) = (Math.Min(Shown + step, Newest), now);
        }

        private static double Factor(double value) => value > 0 ? Math.Clamp(value, LeastFactor, MostFactor) : 1;

        private double Estimate(double now) => _anchorTick + (Paused ? 0 : (now - _anchorTime) * Rate);
    }
}
