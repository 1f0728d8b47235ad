// A client's time and transport, which tests replace.
#nullable enable
using System;
using System.Diagnostics;

namespace Kerf
{
    internal sealed class Platform
    {
        /// <summary>In seconds, from any start. Any thread may ask.</summary>
        public Func<double> Now { get; set; } = () => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        public Func<ServerAddress, ClientOptions, Inbox, ILink> Dial { get; set; } =
            (address, options, inbox) => new SocketLink(address, options, inbox);
    }
}
