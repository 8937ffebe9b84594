// A small project with a known graph: post -> login -> issue -> sign, and login -> find.

export const SAMPLE = {
  'package.json': '{ "name": "sample", "version": "1.0.0" }\n',
  'src/tokens.ts': `/** Signs a payload with the server's key. */
export function sign(payload: string): string {
  return \`signed:\${payload}\`;
}

export class TokenService {
  issue(email: string): string {
    return sign(email);
  }
}
`,
  'src/users.ts': `export interface User {
  email: string;
  password: string;
}

export class UserRepository {
  private users: User[] = [];

  find(email: string): User | undefined {
    return this.users.find((user) => user.email === email);
  }
}
`,
  'src/auth.ts': `import { TokenService } from './tokens';
import { UserRepository } from './users';

/** Checks passwords and issues tokens. */
export class AuthService {
  constructor(private users: UserRepository, private tokens: TokenService) {}

  /** Trades a password for a token. */
  login(email: string, password: string): string {
    const user = this.users.find(email);
    if (!user || user.password !== password) {
      throw new Error(\`Wrong password for \${email} on this server\`);
    }
    return this.tokens.issue(user.email);
  }
}
`,
  'src/http.ts': `import { AuthService } from './auth';

export function post(auth: AuthService, body: { email: string; password: string }): string {
  return auth.login(body.email, body.password);
}
`,
  'test/auth.test.ts': `import { AuthService } from '../src/auth';
import { TokenService } from '../src/tokens';
import { UserRepository } from '../src/users';

test('refuses a stranger', () => {
  const auth = new AuthService(new UserRepository(), new TokenService());
  expect(() => auth.login('a@example.com', 'guess')).toThrow();
});
`,
  'jobs/report.py': `def total_cents(rows):
    """Adds up the invoices."""
    return sum(row.cents for row in rows)


def monthly_report(rows):
    return {"total": total_cents(rows)}
`,
  'docs/guide.md': '# Guide\n\n## Signing in\n\nCall `AuthService.login`, in [the service](../src/auth.ts).\n',
  'settings.yaml': 'session_lifetime_minutes: 30\n',
};

export const LOGIN = 'src/auth.ts#AuthService.login';
/** Text that only the body of `login` holds. */
export const LOGIN_BODY = 'const user = this.users.find(email);';

export const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** A file of `step1` to `step<count>`, five lines each, which all call `sign`. */
export function steps(count) {
  const step = (n) => `export function step${n}(input: string): string {
  const marked${n} = input.trim().toLowerCase() + ' went through stage ${n} of the pipeline';
  return sign(marked${n});
}
`;
  return ["import { sign } from './tokens';\n", ...numbers(count).map(step)].join('\n');
}

/** Files in which each function calls the one before it. */
export function chain(count) {
  const link = (n) => `import { link${n - 1} } from './link${n - 1}';
export function link${n}(value: number): number {
  return link${n - 1}(value) + ${n};
}
`;
  return Object.fromEntries(numbers(count).map((n) => [`chain/link${n}.ts`, link(n)]));
}
