import { DEFAULT_RELEASE, RELEASES } from '../kube';

const VERSIONS = `The cluster's version, ${RELEASES[0]?.version} to ${RELEASES.at(-1)?.version}; without any, ${DEFAULT_RELEASE.version}`;

export const HELP = `Drydock shows what kubectl, Helm, Flux or Argo CD will do with your files, on a simulated Kubernetes cluster.

Usage:
  drydock check [PATH...]   Print what will go wrong when these manifests are applied; - is standard input
      --exact                 Assume nothing: start from a new cluster of three nodes
      --kubernetes VERSION    ${VERSIONS}
      --baseline WHAT         Apply onto empty, git:REF or a snapshot file
      --fail-on warning       Exit with 1 for a warning too
      --shard 2/8             Do the second of eight parts, which together give the findings of one run
      -o, --output FORMAT     text, json, sarif or github

  drydock plan [PATH...]    Print what the change does: objects, restarts, outages, lost data and new findings
                              It takes the flags of check, and only new findings fail it
      -o, --output FORMAT     text, markdown, json or github
      --summary FILE          Also add the Markdown to this file

  drydock run FILE          Play a .drydock scenario, or apply a manifest or a folder
      --exact                 Assume nothing: start from a new cluster of three nodes
      --kubernetes VERSION    ${VERSIONS}
      -o, --output FORMAT     text, json or html (the preview as one page)

  drydock fetch [PATH...]   Download the remote charts and bases that these files name, with your helm and git
      --baseline WHAT         Also those of this baseline, in place of git:HEAD
                              They go to $DRYDOCK_CACHE, or else to your cache folder

  drydock snapshot [FILE]   Save what a cluster holds as a baseline, with your kubectl and without Secret values
      --context NAME          The context to read
      -n, --namespace NAME    A namespace to read; may be repeated
      -A, --all-namespaces    Read every namespace

  drydock lsp --stdio       Start the language server, for any editor

  drydock --help
  drydock --version

Exit status:
  0  check found no error; run played the scenario, whatever its commands returned
  1  check found an error, or plan a new one; an expect line failed; fetch could not download something
  2  the command could not be done, or check or plan could not check what it was asked to
`;
