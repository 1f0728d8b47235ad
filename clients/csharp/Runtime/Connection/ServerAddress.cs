// Where a server is.
#nullable enable
using System;
using System.Globalization;
using System.Linq;

namespace Kerf
{
    /// <summary>A host and a port, or a WebSocket's URL. A string converts to one, by <see cref="Parse"/>.</summary>
    public sealed class ServerAddress
    {
        /// <summary>The port of a server that was given none.</summary>
        public const int DefaultPort = 7777;

        private const int MostHostLetters = 253;

        /// <summary>Makes one.</summary>
        public ServerAddress(string host, int port = DefaultPort, bool tls = false)
        {
            if (string.IsNullOrWhiteSpace(host))
                throw new ArgumentException("A server's host must not be empty", nameof(host));
            if (port is < 1 or > ushort.MaxValue)
                throw new ArgumentOutOfRangeException(nameof(port), port, "A port is from 1 to 65535");
            (Host, Port, Tls) = (host, port, tls);
        }

        private ServerAddress(Uri url) : this(url.IdnHost, url.Port, url.Scheme == "wss") =>
            Url = url.AbsolutePath.EndsWith('/') ? new Uri(url, "ws" + url.Query) : url;

        /// <summary>A name, or an IPv4 or IPv6 address.</summary>
        public string Host { get; }

        /// <summary>Its TCP port.</summary>
        public int Port { get; }

        /// <summary>Whether to speak TLS, to a proxy in front of the server.</summary>
        public bool Tls { get; }

        /// <summary>Of a WebSocket; null for TCP.</summary>
        public Uri? Url { get; }

        /// <summary>As <see cref="Parse"/>.</summary>
        public static implicit operator ServerAddress(string text) => Parse(text);

        /// <summary>
        /// Reads <c>host</c>, <c>host:port</c> or <c>[::1]:port</c>, perhaps after <c>tcp://</c> or <c>tls://</c>; or a
        /// <c>ws://</c> or <c>wss://</c> URL, to whose path <c>ws</c> is added if that ends with a slash.
        /// </summary>
        /// <exception cref="FormatException">If it is none of those.</exception>
        public static ServerAddress Parse(string text) => TryParse(text) ?? throw new FormatException(
            $"\"{text}\" is no address like localhost:7777, [::1]:7777, tls://example.com or wss://example.com/ws");

        /// <summary>As <see cref="Parse"/> reads it.</summary>
        public override string ToString() => Url?.AbsoluteUri ?? (Tls ? "tls://" : "") + Join(Host, Port);

        /// <summary>
        /// How a client that is connected here reaches a node that it is told of; null if that makes no sense, or
        /// would give up TLS.
        /// </summary>
        internal ServerAddress? Reach(NodeAddress? node)
        {
            if (node?.Host == null || !IsHost(node.Host)) return null;
            string scheme = Url?.Scheme ?? (Tls ? "tls" : "tcp");
            string? given = Url != null ? node.Url : null;
            ServerAddress? next = TryParse(given ?? $"{scheme}://{Join(node.Host, node.Port)}");
            return next != null && (next.Url == null) == (Url == null) && (next.Tls || !Tls) ? next : null;
        }

        /// <summary>Whether it could be one, and can be nothing else in a URL.</summary>
        private static bool IsHost(string text) => text.Length <= MostHostLetters &&
            text.All(c => c is (>= 'a' and <= 'z') or (>= 'A' and <= 'Z') or (>= '0' and <= ':') or '.' or '_' or '-');

        private static ServerAddress? TryParse(string? text)
        {
            string url = (text ?? "").Trim();
            if (!url.Contains("://", StringComparison.Ordinal)) url = "tcp://" + url;
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri? uri) || uri.Host.Length == 0 || uri.Port == 0 ||
                uri.UserInfo.Length > 0)
                return null;
            if (uri.Scheme is "ws" or "wss") return new ServerAddress(uri);
            if (uri.Scheme is not ("tcp" or "tls") || uri.PathAndQuery.Length > 1) return null;
            return new ServerAddress(uri.IdnHost, uri.Port < 0 ? DefaultPort : uri.Port, uri.Scheme == "tls");
        }

        private static string Join(string host, long port) =>
            (host.Contains(':', StringComparison.Ordinal) ? $"[{host}]:" : $"{host}:") +
                port.ToString(CultureInfo.InvariantCulture);
    }
}
