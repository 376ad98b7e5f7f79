import { ForbiddenException, Injectable } from '@nestjs/common';
import { Role } from '@auth';
import type { User } from '@app/users/users.service';

@Injectable()
export class ProjectsService {
  archive(user: User) {
    this.assertAdmin(user);
    return 'handler-ran';
  }

  private assertAdmin(user: User) {
    if (!user?.roles.includes(Role.Admin)) {
      throw new ForbiddenException();
    }
  }
}
