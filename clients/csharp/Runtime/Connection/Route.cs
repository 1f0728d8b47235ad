// Where a client's next attempt to connect goes, and after how long: the rules of "Many nodes" in docs/protocol.md.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Kerf
{
    /// <summary>Its pauses are in seconds, and the caller cuts them by chance.</summary>
    internal sealed class Route
    {
        private const int MostRedirects = 4, MostNodes = 8, FreeStumbles = 2;
        private const double FirstPause = 0.1, LongestPause = 2;
        private const double LongestAnsweredPause = 0.5; // a fleet that answers will soon have the room back
        private const double Stumble = 1; // seconds within which a connection that ends counts as one

        private readonly List<ServerAddress> _stops = new();
        private int _turn;
        private int _hops; // redirects since the last stop
        private int _misses; // stops in a row that gave no answer
        private int _stumbles; // connections in a row that ended almost at once
        private double _pause, _arrival;

        public Route(ServerAddress home) => _stops.Add(Next = Home = home);

        /// <summary>The game's own.</summary>
        public ServerAddress Home { get; }

        public ServerAddress Next { get; private set; }

        /// <summary>Whether any server has spoken of other nodes.</summary>
        public bool InFleet { get; set; }

        /// <summary>The next stop has sent a welcome with these nodes.</summary>
        public void Arrive(IReadOnlyCollection<NodeAddress> nodes, double now)
        {
            Learn(nodes);
            (_hops, _misses, _pause, _arrival) = (0, 0, 0, now);
        }

        /// <summary>Takes the nodes of that welcome, or of a heartbeat since.</summary>
        public void Learn(IReadOnlyCollection<NodeAddress> nodes)
        {
            _stops.Clear();
            foreach (ServerAddress? stop in nodes.Take(MostNodes).Select(Next.Reach).Prepend(Next).Append(Home))
                if (stop != null && _stops.All(known => $"{known}" != $"{stop}")) _stops.Add(stop);
            (InFleet, _turn) = (InFleet || nodes.Count > 0, 0);
        }

        /// <summary>Takes a redirect's address, to be tried at once.</summary>
        public void Redirect(NodeAddress? address)
        {
            InFleet = true;
            if (_hops >= MostRedirects)
                throw new KerfException("unavailable",
                    $"The nodes have redirected the client over {MostRedirects} times in a row");
            Next = Next.Reach(address) ?? throw KerfException.Corrupt("a redirect makes no sense, or gives up TLS");
            _hops++;
        }

        /// <summary>Takes the address of a goodbye, if it has one, before <see cref="Leave"/>.</summary>
        public void Move(NodeAddress? address)
        {
            InFleet = true;
            if (Next.Reach(address) is ServerAddress node) (Next, _hops) = (node, 1);
            else TurnToNextStop();
        }

        /// <summary>A connection has ended: gives the pause. A node that has fallen silent is tried last.</summary>
        public double Leave(bool silent, double now)
        {
            if (silent) TurnToNextStop();
            _stumbles = now - _arrival < Stumble ? _stumbles + 1 : 0;
            if (_stumbles <= FreeStumbles) return 0;
            return Math.Min(FirstPause * Math.Pow(2, _stumbles - FreeStumbles - 1), LongestPause);
        }

        /// <summary>An attempt has failed, perhaps with an answer that it may be made again: gives the pause.</summary>
        public double Retry(bool answered)
        {
            answered |= _hops > 0;
            TurnToNextStop();
            if (!answered && ++_misses < _stops.Count) return 0;
            _misses = 0;
            double longest = answered && InFleet ? LongestAnsweredPause : LongestPause;
            return _pause = Math.Clamp(2 * _pause, FirstPause, longest);
        }

        private void TurnToNextStop()
        {
            _turn = (_turn + 1) % _stops.Count;
            (Next, _hops) = (_stops[_turn], 0);
        }
    }
}
